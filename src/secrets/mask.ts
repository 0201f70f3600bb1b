import { secretArguments } from './arguments.js';
import { candidatesIn, type Candidate } from './candidates.js';
import { isSecretName } from './names.js';

type Span = Pick<Candidate, 'start' | 'value'>;

const MASK = '****';

/** Hides whatever may be a secret in a command or its output, and leaves the rest readable. */
export function maskSecrets(text: string): string {
  const spans = [
    ...[...candidatesIn(text)].flatMap((candidate) => hiddenPart(candidate, text)),
    ...secretArguments(text),
    ...secretElements(text),
    ...bareSecrets(text),
  ];
  let shown = '';
  let end = 0;
  for (const { start, value } of spans.filter((span) => isLiteral(span, text)).sort((a, b) => a.start - b.start)) {
    if (start >= end) shown += text.slice(end, start) + MASK;
    end = Math.max(end, start + value.length);
  }
  return shown + text.slice(end);
}

/** A provider's prefix is no secret, and tells the reader which credential this was. */
const TOKEN_PREFIX_LENGTH = 4;
/** Test runners print "PASS: TestLogin" and "pass: 12", and parsers complain of an "unexpected token: }". */
const ORDINARY_VALUE = /^(?:true|false|null|undefined|none|\d{1,3}|\W{1,2}),?$/i;

function hiddenPart(candidate: Candidate, text: string): Span[] {
  const { kind, start, value } = candidate;
  if (kind === 'token') return [{ start: start + TOKEN_PREFIX_LENGTH, value: value.slice(TOKEN_PREFIX_LENGTH) }];
  if (kind !== 'assignment' || text[start - 1] !== ' ') return [candidate];
  return candidate.name === 'PASS' || ORDINARY_VALUE.test(value) ? [] : [candidate];
}

/** `$TOKEN`, `$token`, `${token}`, `${{ secrets.TOKEN }}` or `$(pass show db)`. */
const REFERENCE = /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\{\w+\}|\$\{\{[^}]*\}*|\$\(.*),?$/;

/** A reference names a secret without showing it, except in single quotes. */
function isLiteral({ start, value }: Span, text: string): boolean {
  if (value === '') return false;
  return text[start - 1] === "'" || !REFERENCE.test(value);
}

/** `<password>x</password>`, as in Maven's settings. */
function* secretElements(text: string): Generator<Span> {
  for (const { index, 1: name = '', 2: value = '' } of text.matchAll(/<([\w.-]{3,64})>([^<\n]+)<\//g)) {
    if (isSecretName(name)) yield { start: index + `<${name}>`.length, value };
  }
}

/** Not worth a scan's alarm, but not for a record either. */
const BARE_SECRETS = [
  // A web token.
  /(?<![\w-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*/g,
  /(?<=\b[Cc]ookie: )[^\n"']+/g,
  // A test key, or that of a provider that is not listed.
  /(?<=\b[rs]k[-_])(?=[\w-]{0,20}\d)[\w-]{16,}/g,
  // A token as a URL's user.
  /(?<=:\/\/)\w{20,}(?=:?@)/g,
  // The logins of Go's MySQL driver and of Oracle's client.
  /(?<=\w:)[^\s:@]{1,128}(?=@(?:tcp|unix)\()/g,
  /(?<=\bsqlplus (?:-\w )?\w{1,128}\/)[^\s@]+/g,
];

function bareSecrets(text: string): Span[] {
  return BARE_SECRETS.flatMap((shape) => [...text.matchAll(shape)]).map(({ index, 0: value }) => ({
    start: index,
    value,
  }));
}
