import { isKnown, type Origin } from './holes.js';
import type { Shell, Site } from './machine.js';
import { isListed } from './options.js';
import { isPattern, patternOf, textMatcher } from './patterns.js';
import { assign } from './scope.js';
import type { ParameterExpansionPart, Word } from './syntax.js';

const NUMBERS = '# $ ! ? RANDOM SRANDOM BASHPID PPID UID EUID SECONDS LINENO EPOCHSECONDS';
const ALWAYS_SET = '- USER LOGNAME HOSTNAME';
const MAX_MATCHED_LENGTH = 256;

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

/** One `${...}` that is being expanded. */
interface Expansion {
  shell: Shell;
  part: ParameterExpansionPart;
  site: Site;
  items: readonly string[];
  /** Gives the text of a nested word. */
  expand: (word: Word) => string;
}

type Operation<Type> = Extract<NonNullable<ParameterExpansionPart['operation']>, { type: Type }>;

/** `${...}`. `${x:=y}` changes `site.scope`. */
export function expandParameter(
  shell: Shell,
  part: ParameterExpansionPart,
  site: Site,
  expand: Expansion['expand'],
): readonly string[] {
  const { holes } = shell;
  const { operation, text: source } = part;
  const items = selectItems(shell, part, site, expand);
  const value = items.join(' ');
  if (part.prefix === '#') return [holes.add({ source, kind: 'number' })];
  if (part.prefix === '!') return /^\w+$/.test(value) ? lookUp(shell, value, site) : [holes.add({ source })];
  if (!operation) return items;
  const expansion = { shell, part, site, items, expand };
  if (operation.type === 'Default') return withDefault(expansion, operation);
  const sliced = operation.type === 'Slice' ? slice(expansion, operation) : undefined;
  const change = changeOf(expansion, operation);
  return (
    sliced ?? (change ? items.map((item) => holes.changeWord(source, item, change)) : [holes.derived(source, value)])
  );
}

/** `${x:-y}`, `${x:=y}`, `${x:?y}` and `${x:+y}`. */
function withDefault(
  { shell: { holes }, part: { parameter, text: source }, site, items, expand }: Expansion,
  operation: Operation<'Default'>,
): readonly string[] {
  const value = items.join(' ');
  const operand = expand(operation.operand);
  const operator = operation.operator.at(-1);
  // A flag that may be given is taken as given, unless it would make the command a rehearsal.
  const isFlag = operand.startsWith('-') && !/^(?:-n|--dry)/.test(operand);
  if (isFlag && isListed('+ -', operator) && !isKnown(value) && !site.scope.variables.has(parameter)) return [operand];
  if (operator === '+') return [isKnown(value) ? value && operand : holes.choice(source, [operand, ''])];
  if (value !== '' && isKnown(value)) return items;
  const origins = holes.origins(value + operand);
  const isSetHere = site.scope.variables.has(parameter) || /^\d+$/.test(parameter);
  const nonEmpty = (): string[] => holes.candidates(value).flatMap((item) => item || (operator === '?' ? [] : operand));
  if (operator === '?') return [holes.add({ source, origins, values: isSetHere ? nonEmpty : undefined })];
  const values = isSetHere ? nonEmpty : (): string[] => [operand];
  const result = value === '' ? operand : holes.add({ source: holes.show(operand), origins, values });
  if (operator === '=') site.scope = assign(site.scope, parameter, [result]);
  return [result];
}

/** `${x:start:length}`, of a text or of an array. */
function slice(
  { shell: { holes }, part, items, expand }: Expansion,
  operation: Operation<'Slice'>,
): string[] | undefined {
  const start = Number(expand(operation.offset));
  const length = operation.length ? Number(expand(operation.length)) : Infinity;
  if (Number.isNaN(start) || !(length >= 0)) return undefined;
  // The positional parameters count from 1.
  if (isListed('@ *', part.parameter)) return items.slice(start > 0 ? start - 1 : start).slice(0, length);
  if (isListed('@ *', part.index?.text)) return items.slice(start).slice(0, length);
  const isGlimpse = start === 0 ? length <= GLIMPSE_LENGTH : start < 0 && -start <= GLIMPSE_LENGTH;
  if (isGlimpse && !items.every(isKnown)) return [holes.add({ source: part.text })];
  return items.map((item) => holes.changeWord(part.text, item, (text) => text.slice(start).slice(0, length)));
}

/** What an operation makes of each item. Undefined if that cannot be worked out. */
function changeOf(
  { shell: { holes }, expand }: Expansion,
  operation: Operation<string>,
): ((item: string) => string) | undefined {
  if (operation.type === 'CaseModification') {
    const count = operation.operator.length === 2 ? Infinity : 1;
    const inCase = (text: string): string =>
      operation.operator.startsWith('^') ? text.toUpperCase() : text.toLowerCase();
    return (item) => inCase(item.slice(0, count)) + item.slice(count);
  }
  if (operation.type !== 'Remove' && operation.type !== 'Replace') return undefined;
  const word = expand(operation.type === 'Remove' ? operation.operand : operation.pattern);
  const replacement = operation.type === 'Replace' ? expand(operation.replacement) : '';
  if (!isPattern(holes, word)) return undefined;
  const { operator } = operation;
  if (isKnown(word) && operator === '/') return (item) => item.replace(word, () => replacement);
  if (isKnown(word) && operator === '//') return (item) => item.split(word).join(replacement);
  const matches = textMatcher(patternOf(holes, word));
  // Every stretch of an item is tried, which is too slow for a long one.
  return (item) =>
    item.length > MAX_MATCHED_LENGTH ? holes.derived('', item) : replaceMatch(item, operator, matches, replacement);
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

/** With `#` the match is at the start, and with `%` at the end. Those two alone take the shortest, the rest the longest. */
function replaceMatch(text: string, operator: string, matches: (text: string) => boolean, replacement: string): string {
  const positions = Array.from({ length: text.length + 1 }, (_, index) => index);
  const starts = operator.endsWith('#') ? [0] : operator === '%' ? positions.toReversed() : positions;
  const ends = operator.endsWith('%') ? [text.length] : operator === '#' ? positions : positions.toReversed();
  for (const start of starts) {
    const end = ends.find((each) => each >= start && matches(text.slice(start, each)));
    if (end === undefined) continue;
    const goesOn = operator === '//' && end > 0 && end < text.length;
    const rest = goesOn ? replaceMatch(text.slice(end), operator, matches, replacement) : text.slice(end);
    return text.slice(0, start) + replacement + rest;
  }
  return text;
}
