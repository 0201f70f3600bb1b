import { CountersignError, messageOf } from '../../core/errors.js';
import { shorten } from '../../core/text.js';

/** A number that a JavaScript number would confuse with another: `1.0`, or an integer past 2^53. */
export class ExactNumber {
  readonly canonical: string;

  constructor(canonical: string) {
    this.canonical = canonical;
  }
}

export type JsonObject = Record<string, unknown>;

const MAX_BRACKET_DEPTH = 64;
const MAX_INTEGER_DIGITS = 4300;
/** Carries a number through `JSON.parse` as a string. No input can imitate it, as unpaired surrogates are refused. */
const NUMBER_MARK = '\udfff';
const NUMBER = /[\d.eE+-]+/y;
const SURROGATE_ESCAPE = /\\ud[89a-f]/i;
const UNPAIRED_SURROGATE = /\p{Surrogate}/u;

export function malformed(cause: string): CountersignError {
  return new CountersignError('bad-input', cause);
}

export function quoted(text: string): string {
  return JSON.stringify(shorten(text, 60));
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** Whether two parsed values are equal. It allocates little, unlike comparing their canonical forms. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  let keys = 0;
  for (const key in a) {
    if (!Object.hasOwn(b, key) || !isSame((a as JsonObject)[key], (b as JsonObject)[key])) return false;
    keys++;
  }
  return keys === Object.keys(b).length;
}

/** `JSON.parse`, which does the work, then one pass over the text for what that hides. */
export function parseStrictly(text: string): unknown {
  const value = parse(text);
  const { keys, exactNumbers } = survey(text);
  if (keys !== countKeys(value, text.includes('\\') && SURROGATE_ESCAPE.test(text)))
    throw malformed(`the key ${repeatedKey(text)} is repeated`);
  return exactNumbers.length === 0 ? value : parseWith(exactNumbers, text);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8 goes on to quote the text, which may hold a secret.
    throw malformed(`not valid JSON (${messageOf(error).replace(/,? (?:\.\.\.)?".*/s, '')})`);
  }
}

interface NumberToken {
  start: number;
  end: number;
  canonical: string;
}

function survey(text: string): { keys: number; exactNumbers: NumberToken[] } {
  const exactNumbers: NumberToken[] = [];
  let keys = 0;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index] ?? '';
    if (character === '"') index = closingQuote(text, index);
    else if (character === ':') keys++;
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[') {
      if (++depth > MAX_BRACKET_DEPTH) throw malformed(`brackets are nested deeper than ${MAX_BRACKET_DEPTH}`);
    } else if (character === '-' || (character >= '0' && character <= '9')) {
      NUMBER.lastIndex = index;
      NUMBER.test(text);
      const end = NUMBER.lastIndex;
      const canonical = exactForm(text.slice(index, end));
      if (canonical) exactNumbers.push({ start: index, end, canonical });
      index = end - 1;
    }
  }
  return { keys, exactNumbers };
}

function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
}

/** Undefined where the parsed number is enough: a safe integer stands for an integer, and any other for a double. */
function exactForm(token: string): string | undefined {
  const value = Number(token);
  if (/[.eE]/.test(token)) {
    if (!Number.isFinite(value)) throw malformed('a number is too large for a double');
    return Number.isSafeInteger(value) ? doubleForm(value) : undefined;
  }
  if (Number.isSafeInteger(value)) return undefined;
  if (token.replace('-', '').length > MAX_INTEGER_DIGITS)
    throw malformed(`an integer has over ${MAX_INTEGER_DIGITS} digits`);
  return token;
}

/** As Python prints a float, which is what action identity is defined on. */
export function doubleForm(value: number): string {
  const [digits, power = ''] = value.toExponential().split('e');
  if (Number(power) < -4 || Number(power) > 15) return `${digits}e${power[0]}${power.slice(1).padStart(2, '0')}`;
  if (Object.is(value, -0)) return '-0.0';
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

function countKeys(value: unknown, checkStrings: boolean): number {
  if (checkStrings && typeof value === 'string' && UNPAIRED_SURROGATE.test(value)) {
    throw malformed('a string holds an unpaired surrogate');
  }
  if (typeof value !== 'object' || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item, checkStrings);
  else {
    for (const key in value) {
      count += 1 + countKeys(key, checkStrings) + countKeys((value as JsonObject)[key], checkStrings);
    }
  }
  return count;
}

function repeatedKey(text: string): string {
  const openObjects: Set<string>[] = [];
  let lastString = '';
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '"') {
      const opening = index;
      index = closingQuote(text, opening);
      lastString = JSON.parse(text.slice(opening, index + 1)) as string;
    } else if (text[index] === '{') openObjects.push(new Set());
    else if (text[index] === '}') openObjects.pop();
    else if (text[index] === ':') {
      if (openObjects.at(-1)?.has(lastString)) break;
      openObjects.at(-1)?.add(lastString);
    }
  }
  return quoted(lastString);
}

function parseWith(numbers: readonly NumberToken[], text: string): unknown {
  const marked = numbers.map(
    ({ start, canonical }, index) => `${text.slice(numbers[index - 1]?.end ?? 0, start)}"${NUMBER_MARK}${canonical}"`,
  );
  return JSON.parse(marked.join('') + text.slice(numbers.at(-1)?.end), (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(NUMBER_MARK) ? new ExactNumber(value.slice(1)) : value,
  );
}
