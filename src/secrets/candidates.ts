import { isSecretName, SECRET_WORD } from './names.js';
import { PROVIDERS, type Provider } from './providers.js';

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
  for (const match of text.matchAll(new RegExp(TOKEN, 'g'))) {
    const provider = PROVIDERS.find((_, index) => match[index + 1] !== undefined);
    if (provider) yield { kind: 'token', start: match.index, value: match[0], provider };
  }
}

const URL_PASSWORD = /:\/\/([^\s:/?#"'`]{0,128}):([^\s/"'`]{1,256})@([^\s/:?,;@"'`)]{0,256})/g;

function* urlPasswords(text: string): Generator<Candidate> {
  for (const { index, 1: user = '', 2: value = '', 3: host = '' } of text.matchAll(URL_PASSWORD)) {
    yield { kind: 'url-password', start: index + `://${user}:`.length, value, user, host };
  }
}

const AUTHORIZATION =
  /(authorization\\?["']?\s{0,3}[:=,]\s{0,3}\\?["'`]?(?:(?:bearer|basic|token|bot|apikey|digest) +)?|\bbearer +(?=[\w.~+/-]{16}))([^\s"'`\\,;]+)/gi;

function* authorizations(text: string): Generator<Candidate> {
  for (const { index, 1: before = '', 2: value = '' } of text.matchAll(AUTHORIZATION)) {
    yield { kind: 'authorization', start: index + before.length, value };
  }
}

/** A value in quotes, which may be escaped once, or a bare word. Each alternative captures the value alone. */
export const VALUE: string = String.raw`(?:\\"([^"\\\n]{0,4096})\\"|"((?:[^"\\\n]|\\.){0,4096})"|'([^'\n]{0,4096})'|["']?([^\s"'${'`'};&|]{1,4096}))`;

/** The end of a name, then `=`, `:`, `:=` or `=>`, perhaps after a closing quote or a type. */
const ASSIGNMENT = new RegExp(
  String.raw`((?:${SECRET_WORD.source})[\w-]{0,24})(?:\\?["']\]?)?(?:: ?(?:string|str|&str))?(?:[ \t]{0,40}(?::=|=>|:(?!:))[ \t]{0,40}|[ \t]{1,40}=[ \t]{1,4}|=(?!=))(?=${VALUE})`,
  'gi',
);
const NAME_START = /[\w.-]*$/;
const MAX_NAME_LENGTH = 48;

function* assignments(text: string): Generator<Candidate> {
  for (const match of text.matchAll(ASSIGNMENT)) {
    const { index, 0: assignment, 1: ending, 5: bare } = match;
    const value = match[2] ?? match[3] ?? match[4] ?? bare;
    const name = `${NAME_START.exec(text.slice(Math.max(0, index - MAX_NAME_LENGTH), index))?.[0]}${ending}`;
    if (value && isSecretName(name)) {
      const start = text.indexOf(value, index + assignment.length);
      yield { kind: 'assignment', start, value, name, quoted: bare === undefined };
    }
  }
}
