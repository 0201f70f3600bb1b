import { longWords, type LongWord } from './long-words.js';
import { SECRET_NAME_END } from './names.js';
import { PROVIDERS, SHORTEST_TOKEN, type Provider } from './providers.js';
import { valuesAfter } from './values.js';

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
  const words = longWords(text, SHORTEST_TOKEN);
  yield* privateKeys(text);
  yield* tokens(words);
  yield* urlPasswords(text);
  yield* bearerTokens(text, words);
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

function* tokens(words: readonly LongWord[]): Generator<Candidate> {
  const search = new RegExp(TOKEN, 'g');
  for (const { start, word } of words) {
    for (let match = search.exec(word); match; match = search.exec(word)) {
      const provider = PROVIDERS[match.slice(1).findIndex((group) => group !== undefined)];
      if (provider) yield { kind: 'token', start: start + match.index, value: match[0], provider };
    }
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

/** `Bearer x` anywhere, and `setHeader("Authorization", "Basic x")`. */
const AFTER_SCHEME = /(?<=\bbearer |authorization["'], ?["'](?:\w+ )?)[\w.~+/=-]+/iy;

function* bearerTokens(text: string, words: readonly LongWord[]): Generator<Candidate> {
  const reader = new RegExp(AFTER_SCHEME);
  for (const { start } of words) {
    reader.lastIndex = start;
    const value = reader.exec(text)?.[0];
    if (value) yield { kind: 'authorization', start, value };
  }
}

const CLOSING_QUOTE = String.raw`(?:\\?["']\]?)?`;
const SCHEME = String.raw`\\?["'\x60]?(?:(?:bearer|basic|token|bot|apikey|digest) +)?`;

/** Each of these is tried just after the `:` or `=` with which it starts. */
const REST_OF_OPERATOR = [
  // With a type, as in `apiKey: string = `.
  String.raw`(?<=:) ?(?:string|&?str|String) ?= ?`,
  // `:`, `:=` and `=>`, but not `::`.
  String.raw`(?:(?<=:)=?(?!:)|(?<==)>)[ \t]{0,40}`,
  // `KEY= command` assigns nothing, so a space follows `=` only if one came before it, or a quote comes next.
  String.raw`(?<==)(?!=)(?:(?<=[ \t]=)[ \t]{1,4}|[ \t](?=["']))?`,
];

const AFTER_AUTHORIZATION = String.raw`(?<=authorization${CLOSING_QUOTE} ?.)\s{0,3}${SCHEME}`;
const AFTER_NAME = String.raw`(?<=([\w.-]{0,48}${SECRET_NAME_END})${CLOSING_QUOTE}[ \t]{0,40}.)(?:${REST_OF_OPERATOR.join('|')})`;

/** It finds the operator and then looks back for the name, which takes a third of the time of a search for names. */
const BEFORE_ASSIGNED = new RegExp(`[:=](?:${AFTER_AUTHORIZATION}|${AFTER_NAME})`, 'gi');

/** What may stand between an environment variable's name and its value, other than an assignment. */
const VARIABLE_TO_VALUE = [
  // `getenv("API_KEY", "x")` and `define('API_KEY', 'x')`.
  String.raw`(?<=\(["']\w{1,64})["'], ?(?=["'])`,
  // `process.env.API_KEY || "x"`.
  String.raw`(?:["'][\])])? (?:\|\||\?\?|or) (?=["'])`,
  // A container's `name: API_KEY`, with `value: x` on the next line.
  String.raw`["']?,?\s{1,40}"?value"?: `,
];
const BEFORE_VARIABLE_VALUE = new RegExp(
  String.raw`_(?:KEY|TOKEN|SECRET|PASSWORD)(?<=(\w{1,64}))(?:${VARIABLE_TO_VALUE.join('|')})`,
  'g',
);

function* assignments(text: string): Generator<Candidate> {
  for (const pattern of [BEFORE_ASSIGNED, BEFORE_VARIABLE_VALUE]) {
    for (const value of valuesAfter(pattern, text))
      yield { kind: value.name === '' ? 'authorization' : 'assignment', ...value };
  }
}
