import { candidatesIn, type Candidate } from './candidates.js';
import { isSecretName } from './names.js';
import { valuesAfter } from './values.js';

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

/** `$TOKEN` and `$(pass show db)` name a secret without showing it, except in single quotes. */
function isLiteral({ start, value }: Span, text: string): boolean {
  if (value === '') return false;
  return text[start - 1] === "'" || !/^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\{\w+\}|\$\{\{[^}]*\}*|\$\(.*),?$/.test(value);
}

/** Later in the same command. */
const THEN = String.raw`\b(?:[^\n|;&]|\\\n){0,400}?\s`;

/** What comes just before a secret, in programs that do not call it by a telling name. */
const BEFORE_SECRET = [
  String.raw`\b(?:mysql\w*|mariadb[\w-]*|7za?|rar|unrar)${THEN}-p`,
  String.raw`\b(?:sshpass|mongo\w+|(?:docker|podman|helm|az|oc|cf|skopeo)(?: \w+)? login)${THEN}-p ?`,
  String.raw`\b(?:curl|https?|xh)${THEN}(?:-[a-zA-Z]{0,5}[uUa] ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,128}:(?!//)`,
  String.raw`\bcurl${THEN}(?:-b|--cookie) `,
  String.raw`\bredis-cli${THEN}-a `,
  String.raw`\b(?:sqlcmd|bcp|zip|unzip)${THEN}-P ?`,
  String.raw`\b(?:ldap\w+|security add-\w+-password)${THEN}-w `,
  String.raw`\bopenssl${THEN}(?:-k |-pass(?:in|out)? pass:)`,
  String.raw`\bssh-keygen${THEN}-[NP] `,
  String.raw`\bhtpasswd -\w*b\w* \S+ \S+ `,
  String.raw`\b(?:gh secret set|aws secretsmanager|aws ssm put-parameter|az keyvault secret set)${THEN}(?:-b|--body|--value|--secret-string)[ =]`,
  String.raw`\bvault login `,
  String.raw`\b[Bb]earer +(?=[\w.~+/-]{16})|[Aa]uthorization["'], ?["'](?:\w+ )?`,
  String.raw`--from-literal[ =]["']?[\w.-]{1,128}=`,
  String.raw`\b(?:IDENTIFIED BY|identified by|PASSWORD|password) (?=['"])`,
  String.raw`\blogin \S{1,128} password `,
  String.raw`(?:[?&](?:key|sig|signature)|\bSignature)=`,
  String.raw`\b(?:echo|printf)(?: -n| '%s')? (?=[^\n|;&]{1,400}\|[^\n|;&]{0,400}(?:--password-stdin|--with-token|sudo -S|chpasswd))`,
].join('|');

/** `--password x`, `config set api_key x`: the name is captured, to be judged. */
const NAMED_ARGUMENT = /(?:\s--?|\b(?:set|setenv|setx|ENV) )([\w.:/-]{3,64}) +(?![-<>])/g;

function* secretArguments(text: string): Generator<Span> {
  yield* valuesAfter(new RegExp(BEFORE_SECRET, 'g'), text);
  yield* valuesAfter(NAMED_ARGUMENT, text);
}

/** `<password>x</password>`, as in Maven's settings. */
function* secretElements(text: string): Generator<Span> {
  for (const { index, 1: name = '', 2: value = '' } of text.matchAll(/<([\w.-]{3,64})>([^<\n]+)<\//g)) {
    if (isSecretName(name)) yield { start: index + `<${name}>`.length, value };
  }
}

/** Not worth a scan's alarm, but not for a record either: web tokens, cookies, test keys and a token as a URL's user. */
const BARE_SECRET =
  /(?<![\w-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*|(?<=\b[Cc]ookie: )[^\n"']+|(?<=\b[rs]k[-_])(?=[\w-]{0,20}\d)[\w-]{16,}|(?<=:\/\/)\w{20,}(?=:?@)/g;

function bareSecrets(text: string): Span[] {
  return [...text.matchAll(BARE_SECRET)].map(({ index, 0: value }) => ({ start: index, value }));
}
