import { unescape } from 'node:querystring';
import { candidatesIn, type Candidate } from './candidates.js';

/** The candidates that look real. They may overlap, and a token's exact format is yet to be checked. */
export function realCandidates(text: string): Candidate[] {
  return [...candidatesIn(text)].filter(looksReal);
}

/** Keeps the most specific candidate at each place, which is the one that comes first, and sorts them by place. */
export function withoutOverlaps(candidates: readonly Candidate[]): Candidate[] {
  const kept: [rank: number, candidate: Candidate][] = [];
  for (const [rank, candidate] of [...candidates.entries()].sort(([, a], [, b]) => a.start - b.start)) {
    const last = kept.at(-1);
    if (!last || candidate.start >= last[1].start + last[1].value.length) kept.push([rank, candidate]);
    else if (rank < last[0]) kept.splice(-1, 1, [rank, candidate]);
  }
  return kept.map(([, candidate]) => candidate);
}

function looksReal(candidate: Candidate): boolean {
  const { value } = candidate;
  switch (candidate.kind) {
    case 'private-key':
      return (value.match(BASE64_LINE) ?? []).join('').length >= SHORTEST_KEY && !FILLER.test(value.slice(0, 24));
    case 'token':
      return !FILLER.test(value) && !value.startsWith(AZURE_EMULATOR_KEY) && !WORDS.test(value);
    case 'url-password':
      return isRealLogin(candidate);
    case 'authorization':
      return isRandom(value);
    case 'assignment':
      if (!candidate.quoted && CODE.test(value) && !WEB_TOKEN.test(value)) return false;
      return isRandom(value) || (/pass|pwd/i.test(candidate.name) && isStrongPassword(unescape(value)));
  }
}

function isRealLogin({ user, value, host }: Extract<Candidate, { kind: 'url-password' }>): boolean {
  if (LOCAL_HOST.test(host) || value === user) return false;
  const password = unescape(value);
  // A name with no dot is usually a container beside the application, with a password to match.
  const isPublicHost = host.includes('.') && !DOCUMENTATION_HOST.test(host);
  return isPublicHost ? isChosenPassword(password) : isRandom(password) || isStrongPassword(password);
}

const BASE64_LINE = /[A-Za-z\d+/]{40,}/g;
/** An Ed25519 key in PKCS #8, in base64. */
const SHORTEST_KEY = 64;
/** Published by Microsoft, and the same for everyone. */
const AZURE_EMULATOR_KEY = 'AccountKey=Eby8vdM02xNOcqFl';

/** What documentation puts in a token's place. These are long enough not to turn up in a real one by chance. */
const FILLER = /example|placeholder|redacted|changeme|your[-_]|x{6}|(.)\1{11}/i;
const WORDS = /^(?:[a-z]{1,16}[-_]){3,}[a-z]{1,16}$/i;
const STAND_IN =
  /passw|secret|token|sample|dummy|fake|mock|test|demo|change|replace|insert|invalid|foobar|123456|abcdef|qwerty/i;
const TEMPLATE = /^[$%<[{(*#:@]|\$[{(]|[{<]\w*[}>]|\{\{|#\{|%[sv(]|\.\.\.|\*\*\*|…/;
/** An address on a blockchain, a checksum, or one of Stripe's public or test keys. */
const NOT_SECRET = /^(?:0x[\da-fA-F]{40}$|sha\d+-|pk_|[rs]k_test_)/;
/** An expression, where a bare value was expected. */
const CODE = /[()[\]{}<>]|^[\w$]+(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+[,!]?$|,$/;
const COMMON_PASSWORD =
  /^(?:p[a4@]ss(?:w[o0]rd)?\d{0,3}|pwd?|(?:my|db|user)_?pass\w*|secret|admin|root|guest|postgres|mysql|foo|bar|baz|x+|.{1,3})$/i;
/** This machine, or a name that no public host can have. */
const LOCAL_HOST =
  /^(?:localhost|\[|127\.[\d.]+|0\.0\.0\.0|.*\.(?:localhost|local|test|invalid|example)|host\.docker\.internal)$/i;
const DOCUMENTATION_HOST = /^(?:www\.)?example\.(?:com|org|net)$|^(?:my|your|some)-?(?:host|server|domain)\./i;
const WEB_TOKEN = /^eyJ[\w-]+\.eyJ[\w-]+\.[\w-]{40,}$/;
/** In a web token of Supabase's: the keys of its local stack, which are the same for everyone, and a browser's key. */
const PUBLIC_CLAIM = /"iss": ?"supabase-demo"|"role": ?"anon"/;

function isPlaceholder(value: string): boolean {
  return FILLER.test(value) || STAND_IN.test(value) || TEMPLATE.test(value);
}

/** People do put "secret" in a real password, but then they add capitals and digits. */
function isChosenPassword(value: string): boolean {
  if (FILLER.test(value) || TEMPLATE.test(value) || COMMON_PASSWORD.test(value)) return false;
  return isMixed(value) || !(STAND_IN.test(value) || /^[A-Z_]+$|^pass|\\/.test(value));
}

function isStrongPassword(value: string): boolean {
  return (
    /^[!-~]{10,64}$/.test(value) &&
    isMixed(value) &&
    changeRate(value) >= 0.3 &&
    !isPlaceholder(value) &&
    !COMMON_PASSWORD.test(value)
  );
}

function isMixed(value: string): boolean {
  return [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value));
}

/** Whether a machine made this: long, with letters and digits, and not built from words. */
function isRandom(value: string): boolean {
  if (!/^[\w+/=.~-]{16,}$/.test(value) || !/\d/.test(value) || !/[a-z]/i.test(value)) return false;
  if (WEB_TOKEN.test(value)) return !FILLER.test(value) && !PUBLIC_CLAIM.test(fromBase64(value.split('.')[1] ?? ''));
  if (new Set(value).size < 10 || changeRate(value) < 0.25) return false;
  return !isPlaceholder(value) && !NOT_SECRET.test(value) && !encodesPlaceholder(value);
}

/** Base64 makes anything look random, such as the `username:password` of a test. */
function encodesPlaceholder(value: string): boolean {
  const [, first, second] = /^([\w.@-]+)(?::([ -~]*))?$/.exec(fromBase64(value)) ?? [];
  return first !== undefined && !isChosenPassword(second || first);
}

function fromBase64(encoded: string): string {
  return Buffer.from(encoded, 'base64').toString('latin1');
}

/** How often a run of capitals, small letters or digits ends. About 0.6 for base64, 0.45 for hex, 0.15 for words. */
function changeRate(value: string): number {
  return ((value.match(/[A-Z]?[a-z]{3,}|[a-z]+|[A-Z]+(?![a-z]{3})|\d+/g)?.length ?? 1) - 1) / value.length;
}
