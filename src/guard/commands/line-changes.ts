import { isKnown } from '../../shell/holes.js';
import type { Options } from '../../shell/options.js';
import { lineFilter } from './line-filters.js';

// What the plainest uses of cut, tr, sed and awk make of one line, so that a list of names stays known through them.

/** The lines that one line becomes. */
export type LineChange = (line: string) => string[];

const NAMED_SETS: Record<string, string> = {
  '[:upper:]': 'A-Z',
  '[:lower:]': 'a-z',
  '[:space:]': ' \t\r',
  '[:blank:]': ' \t',
};
/** Lists of names are kept as lines, so a NUL is a line's end. */
const ESCAPES: Record<string, string> = { n: '\n', '0': '\n', '000': '\n', r: '\r', t: '\t' };

/** `/pattern/ { print $2 }`. It captures a `!` before the pattern, the pattern, and the field. */
const PRINTS_FIELD = /^\s*(?:(!?)\/((?:[^/\\]|\\.)+)\/)?\s*\{\s*print\s+\$(\d+|NF)\s*;?\s*\}\s*$/;

export function cutLine(line: string, options: Options): string {
  const fields = options.value('-f --fields');
  const delimiter = fields === undefined ? '' : (options.value('-d --delimiter') ?? '\t');
  if (!line.includes(delimiter)) return line;
  const ranges = (fields ?? options.value('-c -b --characters --bytes') ?? '')
    .split(',')
    .map((range) => range.split('-'));
  const isInRange = (position: number): boolean =>
    ranges.some(([first, last = first]) => position >= Number(first) && position <= Number(last || Infinity));
  return line
    .split(delimiter)
    .filter((_, index) => isInRange(index + 1) !== options.has('--complement'))
    .join(delimiter);
}

export function translation(options: Options): LineChange | undefined {
  if (options.has('-c -C') || !options.operands.every(isKnown)) return undefined;
  const [from = '', to = options.has('-d') ? '' : from] = options.operands.map(spelledOut);
  if (from.includes('[:')) return undefined;
  const translate = (character: string): string =>
    from.includes(character) ? to.charAt(Math.min(from.indexOf(character), to.length - 1)) : character;
  const squeeze = (text: string): string =>
    options.has('-s')
      ? text.replace(/(.)\1+/g, (run, character: string) => (to.includes(character) ? character : run))
      : text;
  return (line) => squeeze(Array.from(line, translate).join('')).split('\n');
}

function spelledOut(set: string): string {
  const rangeOf = (first: number, last: number): string =>
    String.fromCharCode(...Array.from({ length: Math.min(last - first + 1, 256) }, (_, index) => first + index));
  return (NAMED_SETS[set] ?? set)
    .replace(/\\(000|.)/g, (_, code: string) => ESCAPES[code] ?? code)
    .replace(/.-./g, (range) => rangeOf(range.charCodeAt(0), range.charCodeAt(2)));
}

/** Sed's `s` command. */
export function substitution(
  { pattern, replacement, flags }: Record<'pattern' | 'replacement' | 'flags', string>,
  syntax: 'basic' | 'extended',
  onlyChanged: boolean,
): LineChange | undefined {
  const expression = lineFilter([pattern], syntax, flags.toLowerCase().replace('p', ''));
  // `\U` and its like change the case of what follows.
  if (!expression || !isKnown(replacement) || /\\[A-Za-z]/.test(replacement)) return undefined;
  const template = replacement.replace(/\\(\d)|\\(.)|[&$]/g, (token, group?: string, escaped?: string) => {
    if (group !== undefined) return `$${group}`;
    return token === '&' ? '$&' : (escaped ?? token).replace('$', () => '$$');
  });
  return (line) => (onlyChanged && line.search(expression) < 0 ? [] : [line.replace(expression, template)]);
}

/** An awk program that prints one field of each line, or of those that match. */
export function fieldPrinter(program: string, separator: string | undefined): LineChange | undefined {
  const [, negation, pattern, field] = PRINTS_FIELD.exec(program) ?? [];
  const filter = lineFilter([pattern ?? ''], 'extended');
  if (field === undefined || !filter || (separator?.length ?? 0) > 1) return undefined;
  return (line) => {
    const fields = separator === undefined || separator === ' ' ? line.trim().split(/\s+/) : line.split(separator);
    const printed = [line, ...fields].at(field === 'NF' ? -1 : Number(field));
    return printed && filter.test(line) !== Boolean(negation) ? [printed] : [];
  };
}
