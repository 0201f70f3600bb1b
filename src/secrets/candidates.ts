import { isSecretName, SECRET_WORD } from './names.js';
import { PROVIDERS, SHORTEST_TOKEN, type Provider } from './providers.js';

/** Text that stands where a secret would. Masking hides every one; a scan first asks whether it looks real. */
export type Candidate = { start: number; value: string } & (
  | { kind: 'token'; provider: Provider }
  | { kind: 'private-key' }
  | { kind: 'url-password'; user: string; host: string }
  | { kind: 'authorization' }
  | { kind: 'assignment'; name: string; quoted: boolean }
);

/** The most specific kinds come first. Candidates may overlap. */
export function* candidatesIn(text: string): Generator<Candidate> {
  yield* privateKeys(text);
  yield* tokens(text);
  yield* urlPasswords(text);
  yield* authorizations(text);
  yield* assignments(text);
}

/** The body ends at the footer, or where the text stops looking like a key that was cut short. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:((?:[^-]|-(?!----)){1,16000})(?=-----END)|([\w+/=\s\\]{1,16000}))/g;

function* privateKeys(text: string): Generator<Candidate> {
  for (const { index, 1: header = '', 2: whole, 3: cutShort = '' } of text.matchAll(PRIVATE_KEY)) {
    yield { kind: 'private-key', start: index + header.length, value: whole ?? cutShort };
  }
}

/** A token starts a word, or follows an escaped line break. One search serves all providers. */
const TOKEN = `(?:\\b|(?<=\\\\n))(?:${PROVIDERS.map(({ shape }) => `(${shape.source})`).join('|')})`;

function* tokens(text: string): Generator<Candidate> {
  const search = new RegExp(TOKEN, 'g');
  for (const { start, word } of longWords(text, SHORTEST_TOKEN)) {
    for (let match = search.exec(word); match; match = search.exec(word)) {
      const provider = PROVIDERS[match.slice(1).findIndex((group) => group !== undefined)];
      if (provider) yield { kind: 'token', start: start + match.index, value: match[0], provider };
    }
  }
}

const SPACE = 0x20;

/**
 * Each run of `length` or more characters with no space or control character. It looks at the far end of a possible
 * run first, and so skips most of a text, which a pattern cannot do.
 */
function* longWords(text: string, length: number): Generator<{ start: number; word: string }> {
  for (let start = 0; start + length <= text.length;) {
    let gap = start + length - 1;
    while (gap >= start && text.charCodeAt(gap) > SPACE) gap--;
    if (gap < start) {
      gap = start + length;
      while (gap < text.length && text.charCodeAt(gap) > SPACE) gap++;
      yield { start, word: text.slice(start, gap) };
    }
    start = gap + 1;
  }
}

/** A password may hold an `@`, or else a `/`. Digits before a `/` are a port. */
const URL_PASSWORD =
  /:\/\/([^\s:/?#"'`]{0,128}):(?!\d*\/)([^\s/"'`]{1,256}|[^\s@"'`]{1,256})@([^\s/:?,;@"'`)]{0,256})/g;

function* urlPasswords(text: string): Generator<Candidate> {
  for (const { index, 1: user = '', 2: value = '', 3: host = '' } of text.matchAll(URL_PASSWORD)) {
    yield { kind: 'url-password', start: index + `://${user}:`.length, value, user, host };
  }
}

const BEFORE_AUTHORIZATION =
  /authorization\\?["']?\s{0,3}[:=,]\s{0,3}\\?["'`]?(?:(?:bearer|basic|token|bot|apikey|digest) +)?|\bbearer +(?=[\w.~+/-]{16})/gi;

function* authorizations(text: string): Generator<Candidate> {
  for (const { start, value } of valuesAfter(BEFORE_AUTHORIZATION, text)) yield { kind: 'authorization', start, value };
}

/** The end of a name, then `=`, `:`, `:=` or `=>`, perhaps after a closing quote or a type. */
const BEFORE_ASSIGNED = new RegExp(
  String.raw`((?:${SECRET_WORD.source})[\w-]{0,24})(?:\\?["']\]?)?(?:: ?(?:string|&?str))?` +
    String.raw`(?:[ \t]{0,40}(?::=|=>|:(?!:))[ \t]{0,40}|[ \t]{1,40}=[ \t]{1,4}|=(?!=))`,
  'gi',
);
const MAX_NAME_LENGTH = 48;

function* assignments(text: string): Generator<Candidate> {
  const nameOf = ({ index, 1: ending }: RegExpExecArray): string =>
    `${text
      .slice(Math.max(0, index - MAX_NAME_LENGTH), index)
      .split(/[^\w.-]/)
      .at(-1)}${ending}`;
  for (const { before, ...value } of valuesAfter(BEFORE_ASSIGNED, text, (match) => isSecretName(nameOf(match)))) {
    yield { kind: 'assignment', name: nameOf(before), ...value };
  }
}

/** A value in escaped, double or single quotes, or a bare word. */
const VALUE =
  /\\"([^"\\\n]*)\\"|"((?:[^"\\\n]|\\.){0,16000})"|'([^'\n]*)'|["']?((?:[^\s"'`;&|\\]|\\ |\\(?!["n])){1,16000})/y;
/** A short value is searched too, as in `auth: "token=x"`. Searching long ones again would be quadratic. */
const LONGEST_SEARCHED_VALUE = 64;

/** The value that follows each match of the global `pattern` that is `wanted`. */
export function* valuesAfter(
  pattern: RegExp,
  text: string,
  wanted: (before: RegExpExecArray) => boolean = () => true,
): Generator<{ before: RegExpExecArray; start: number; value: string; quoted: boolean }> {
  const search = new RegExp(pattern);
  const reader = new RegExp(VALUE);
  for (let before = search.exec(text); before; before = search.exec(text)) {
    reader.lastIndex = search.lastIndex;
    const match = wanted(before) ? reader.exec(text) : null;
    const value = match?.[1] ?? match?.[2] ?? match?.[3] ?? match?.[4];
    if (!match || !value) continue;
    yield { before, start: text.indexOf(value, match.index), value, quoted: match[4] === undefined };
    if (value.length > LONGEST_SEARCHED_VALUE) search.lastIndex = reader.lastIndex;
  }
}
