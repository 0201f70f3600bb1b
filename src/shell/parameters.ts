import { isKnown, type Origin } from './holes.js';
import type { Shell, Site } from './machine.js';
import { isListed } from './options.js';
import { isPattern, patternOf, textMatcher } from './patterns.js';
import { assign } from './scope.js';
import type { ParameterExpansionPart, Word } from './syntax.js';

const NUMBERS = '# $ ! ? RANDOM SRANDOM BASHPID PPID UID EUID SECONDS LINENO EPOCHSECONDS';
const ALWAYS_SET = '- USER LOGNAME HOSTNAME';
const MAX_TRIMMED_LENGTH = 1024;

/** This many characters from either end of a key say which one it is, and give nothing away. */
export const GLIMPSE_LENGTH = 10;

/** The items of a variable. One that the command has not set is unknown, and may be empty. */
export function lookUp({ holes }: Shell, name: string, { scope, frame }: Site): readonly string[] {
  const variable = scope.variables.get(name === '*' ? '@' : name);
  if (variable) return variable.items;
  if (name === 'PWD') return [scope.cwd];
  const positional = scope.variables.get('@')?.items;
  if (positional && name === '#' && positional.every(isKnown)) return [String(positional.length)];
  if (positional && /^[1-9]\d*$/.test(name)) return [positional[Number(name) - 1] ?? ''];
  const source = `$${name}`;
  if (isListed(NUMBERS, name)) return [holes.add({ source, kind: 'number' })];
  if (isListed(ALWAYS_SET, name)) return [holes.add({ source })];
  if (name === 'TMPDIR') return [frame.stored ? '/tmp' : holes.choice(source, ['/tmp', ''])];
  const origins: Origin[] = [{ kind: 'variable', name }];
  return [holes.add(frame.stored || scope.exitsOnUnset ? { source, origins } : { source, origins, kind: 'unset' })];
}

/** `${...}`. `expand` gives the text of a nested word. `${x:=y}` changes `site.scope`. */
export function expandParameter(
  shell: Shell,
  part: ParameterExpansionPart,
  site: Site,
  expand: (word: Word) => string,
): readonly string[] {
  const { holes } = shell;
  const { operation, parameter, text: source } = part;
  const items = selectItems(shell, part, site, expand);
  const value = items.join(' ');
  if (part.prefix === '#') return [holes.add({ source, kind: 'number' })];
  if (part.prefix === '!') {
    return /^\w+$/.test(value) ? lookUp(shell, value, site) : [holes.add({ source })];
  }
  if (!operation) return items;

  /** Applies a change to each item now, or to its values once they are asked for. */
  const changed = (change: (item: string) => string): string[] =>
    items.map((item) => {
      if (isKnown(item)) return change(item);
      const values = (): string[] | undefined => {
        const candidates = holes.candidates(item);
        return candidates.every(isKnown) ? candidates.map(change) : undefined;
      };
      return holes.add({ source, origins: holes.origins(item), values });
    });

  if (operation.type === 'Default') {
    const operand = expand(operation.operand);
    const operator = operation.operator.at(-1);
    if (operator === '+') return [isKnown(value) ? value && operand : holes.choice(source, [operand, ''])];
    if (value !== '' && isKnown(value)) return items;
    const origins = holes.origins(value + operand);
    const isSetHere = site.scope.variables.has(parameter) || /^\d+$/.test(parameter);
    const nonEmpty = (): string[] =>
      holes.candidates(value).flatMap((item) => item || (operator === '?' ? [] : operand));
    if (operator === '?') return [holes.add({ source, origins, values: isSetHere ? nonEmpty : undefined })];
    const values = isSetHere ? nonEmpty : (): string[] => [operand];
    const result = value === '' ? operand : holes.add({ source: holes.show(operand), origins, values });
    if (operator === '=') site.scope = assign(site.scope, parameter, [result]);
    return [result];
  }
  if (operation.type === 'Remove') {
    const pattern = expand(operation.operand);
    if (isPattern(holes, pattern)) return changed((item) => trim(item, operation.operator, patternOf(holes, pattern)));
  } else if (operation.type === 'Replace') {
    const [pattern, replacement] = [expand(operation.pattern), expand(operation.replacement)];
    if (isKnown(pattern) && operation.operator === '/')
      return changed((item) => item.replace(pattern, () => replacement));
    if (isKnown(pattern) && operation.operator === '//')
      return changed((item) => item.split(pattern).join(replacement));
  } else if (operation.type === 'Slice') {
    const start = Number(expand(operation.offset));
    const length = operation.length ? Number(expand(operation.length)) : Infinity;
    const isGlimpse = start === 0 ? length >= 0 && length <= GLIMPSE_LENGTH : start < 0 && -start <= GLIMPSE_LENGTH;
    if (isGlimpse && parameter !== '@' && !isKnown(value)) return [holes.add({ source })];
    if (start >= 0 && length >= 0) {
      if (parameter === '@') return items.slice(Math.max(0, start - 1)).slice(0, length);
      return changed((item) => item.slice(start, start + length));
    }
  }
  return [holes.derived(source, value)];
}

function selectItems(
  shell: Shell,
  part: ParameterExpansionPart,
  site: Site,
  expand: (word: Word) => string,
): readonly string[] {
  const items = lookUp(shell, part.parameter, site);
  const index = part.index ? expand(part.index) : '0';
  if (isListed('@ *', part.parameter) || isListed('@ *', part.index?.text)) return items;
  return [/^\d+$/.test(index) ? (items[Number(index)] ?? '') : shell.holes.choice(part.text, items)];
}

/** `#` and `%` remove the shortest match from the start or the end; doubled, the longest. */
function trim(text: string, operator: string, pattern: string): string {
  if (text.length > MAX_TRIMMED_LENGTH) return text;
  const matches = textMatcher(pattern);
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 2 ? text.length - step : step;
    if (operator.startsWith('#') && matches(text.slice(0, length))) return text.slice(length);
    if (operator.startsWith('%') && matches(text.slice(text.length - length)))
      return text.slice(0, text.length - length);
  }
  return text;
}
