import { valuesAfter } from './values.js';

/** Later in the same command. */
const THEN = String.raw`\b(?:[^\n|;&]|\\\n){0,400}?\s`;

/** Programs, and what comes just before a secret in their arguments where no telling name does. */
const BEFORE_SECRET_ARGUMENT: readonly [programs: string, before: string][] = [
  [String.raw`mysql\w*|mariadb[\w-]*|7za?|rar|unrar`, '-p'],
  [String.raw`sshpass|mongo\w+|twine|cqlsh|cypher-shell`, '-p ?'],
  [String.raw`(?:docker|podman|helm|az|oc|cf|skopeo)(?: \w+)? login`, '-p ?'],
  ['sqlcmd|bcp|zip|unzip', '-P ?'],
  ['curl|https?|xh', String.raw`(?:-[a-zA-Z]{0,5}[uUa] ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,128}:(?!//)`],
  ['curl', '(?:-b|--cookie) '],
  ['lftp|smbclient', String.raw`-[uU] ?["']?[^\s,%]{1,128}[,%]`],
  ['redis-cli', '(?:-a|AUTH|auth) '],
  [String.raw`ldap\w+|security add-\w+-password`, '-w '],
  ['openssl', '(?:-k |-pass(?:in|out)? pass:)'],
  ['ssh-keygen', '-[NP] '],
  ['nuget push', '-k '],
  ['vercel|fly|flyctl', '-t '],
  ['npm|pnpm|yarn|gem', '--otp[ =]'],
  [
    'gh secret set|aws secretsmanager|aws ssm put-parameter|az keyvault secret set',
    '(?:-b|--body|--value|--secret-string)[ =]',
  ],
];

/** Commands that read a secret on standard input. */
const READS_SECRET = String.raw`--password-stdin|--with-token|sudo -S|chpasswd|secret (?:set|put)|vercel env add`;

/** What comes just before a secret, wherever it stands. */
const BEFORE_SECRET = [
  String.raw`\b(?:vault login|cargo login|add-authtoken) (?!-)`,
  String.raw`\b(?:user-secrets set|rabbitmqctl (?:add_user|change_password)) \S+ `,
  String.raw`\bhtpasswd -\w*b\w* \S+ \S+ `,
  String.raw`\bmc alias set \S+ \S+ \S+ `,
  String.raw`--from-literal[ =]["']?[\w.-]{1,128}=`,
  // SQL, and .netrc.
  String.raw`\b(?:IDENTIFIED BY|identified by|PASSWORD|password) (?=['"])`,
  String.raw`\blogin \S{1,128} password `,
  // HTTP.
  String.raw`(?:[?&](?:key|sig|signature)|\bSignature)=`,
  String.raw`\b[Bb]earer +(?=[\w.~+/-]{16})|[Aa]uthorization["'], ?["'](?:\w+ )?`,
  // Standard input.
  String.raw`\b(?:echo|printf)(?: -n| '%s')? (?=[^\n|;&]{1,400}\|[^\n|;&]{0,400}(?:${READS_SECRET}))`,
  String.raw`(?:${READS_SECRET})[^\n|;&]{0,400}<<< ?`,
];

const BEFORE_ANY = [
  ...BEFORE_SECRET_ARGUMENT.map(([programs, before]) => String.raw`\b(?:${programs})${THEN}${before}`),
  ...BEFORE_SECRET,
].join('|');

/** `--password x`, `config set api_key x`: the name is captured, to be judged. */
const NAMED_ARGUMENT = /(?:\s--?|\b(?:set|setenv|setx|ENV) )([\w.:/-]{3,64}) +(?![-<>])/g;

/** Each `NAME=value` of a command that stores secrets, whatever the name. */
const STORED_PAIR = /=(?<=\b(?:secrets set|kv (?:put|patch))\b[^\n|;&]{0,400}\s[\w.-]{1,128}=)/g;

/** The secrets among a command's arguments. */
export function secretArguments(text: string): { start: number; value: string }[] {
  return [new RegExp(BEFORE_ANY, 'g'), NAMED_ARGUMENT, STORED_PAIR].flatMap((pattern) => [
    ...valuesAfter(pattern, text),
  ]);
}
