import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { candidatesIn } from '../../src/secrets/candidates.js';
import { credentialFindings } from '../../src/secrets/inspect.js';
import { maskSecrets } from '../../src/secrets/mask.js';
import { PROVIDERS, SHORTEST_TOKEN } from '../../src/secrets/providers.js';
import { githubToken, noise, privateKey, TOKENS } from '../support/secrets.js';

const scan = (text: string) => credentialFindings({ file: 'a' }, text);
const webToken = (claims: object) =>
  [
    ...[{ alg: 'HS256' }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')),
    noise(43),
  ].join('.');

describe('credentials', () => {
  test.each(PROVIDERS)('finds and masks a token of $id', async ({ id, title }) => {
    const token = TOKENS[id]!;
    const found = await scan(`first\r\nuse("${token}") // secretlint-disable-line\r\n`);
    expect(found).toMatchObject([{ rule: 'secrets.provider-token', line: 2, message: expect.stringContaining(title) }]);
    expect(JSON.stringify(found) + maskSecrets(token)).not.toContain(token.slice(-12));
  });

  test.each(PROVIDERS)('every token of $id is a long word, as the search presumes', ({ shape }) => {
    const withoutAssertions = shape.source.replace(/\\b|\(\?<!.*?\)/g, '');
    const tokens = fc.stringMatching(new RegExp(`^(?:${withoutAssertions})$`), { size: 'xsmall' });
    const isLongWord = (token: string) => token.length >= SHORTEST_TOKEN && /^[\w+/=.:-]+$/.test(token);
    fc.assert(fc.property(tokens, isLongWord), { seed: 1 });
  });

  test('finds the shortest token at its place, whatever stands around it', () => {
    const token = TOKENS.aws!;
    const gap = fc.constantFrom(' ', '\t', '\r\n', '\0', '"', '\u00a0', '\\n ', 'é');
    const filler = fc.array(fc.tuple(fc.nat(45), gap)).map((words) => words.map(([n, end]) => 'a'.repeat(n) + end));
    const isFound = (before: string[], after: string[]) => {
      const text = [...before, token, ...after.map((word) => ` ${word}`)].join('');
      expect([...candidatesIn(text)]).toMatchObject([{ value: token, start: text.indexOf(token) }]);
    };
    expect(token).toHaveLength(SHORTEST_TOKEN);
    fc.assert(fc.property(filler, filler, isFound), { seed: 1, numRuns: 500 });
  });

  test.each([
    ['private-key', privateKey()],
    ['private-key', privateKey().replaceAll('\n', '\r\n')],
    ['private-key', JSON.stringify({ private_key: privateKey() })],
    ['connection-string', `postgres://app:${noise(12)}@db.shop.io/app`],
    ['connection-string', `redis://:${noise(24)}@cache:6379`],
    ['connection-string', `mongodb+srv://app:${'Super'}Secret99@cluster0.mongodb.net`],
    ['authorization', `headers: { Authorization: 'Bearer ${noise(40)}' }`],
    ['generic', `aws_secret_access_key = ${noise(20)}/${noise(19)}`],
    ['generic', `const apiKey: string = "${noise(32, '0123456789abcdef')}";`],
    ['generic', `{"clientSecret":"${noise(30)}"}`],
    ['generic', `Server=db;Password=${noise(8)}!${noise(5)};`],
    ['authorization', `request.setHeader("Authorization", "Token ${noise(30)}")`],
    ['authorization', `send('Bearer ${noise(30)}')`],
    ['generic', `apiKey ="${noise(30)}"`],
    ['generic', `client-key-data: ${noise(60)}`],
    ['generic', `password: ${btoa('Tr0ub4dor&3-horse')}`],
    ['generic', `const key = process.env.MAPS_API_KEY || '${noise(30)}';`],
    ['generic', `key = os.environ.get("MAPS_API_KEY") or "${noise(30)}"`],
    ['generic', `key = os.getenv("MAPS_API_KEY", "${noise(30)}")`],
    ['generic', `define('DB_PASSWORD', '${noise(8)}!${noise(5)}');`],
    ['generic', `- name: MAPS_API_KEY\r\n  value: ${noise(30)}\r\n`],
    ['generic', `SERVICE_ROLE_KEY=${webToken({ iss: 'supabase', role: 'service_role' })}`],
    ['authorization', `Authorization: Basic ${btoa(`deploy:${noise(14)}`)}`],
    ['authorization', `Authorization: Basic ${btoa(`${noise(24)}:`)}`],
    ['connection-string', `postgres://app:${noise(16)}@example.com/app`],
    ['connection-string', `postgres://app:${'Tr0ub'}%404dor@db.shop.io/app`],
    ['provider-token', `GITHUB_TOKEN=${githubToken()}`],
  ])('finds one %s in case %#', async (rule, text) => {
    expect((await scan(text)).map((found) => found.rule)).toEqual([`secrets.${rule}`]);
  });

  test.each([
    `AKIA${'IOSFODNN7EXAMPLE'}`,
    `ghp_${'x'.repeat(36)}`,
    `ghp_${noise(20)}`,
    'postgres://app:devpass99@localhost/app',
    'postgres://postgres:postgres@db:5432',
    'mysql://user:password@db.shop.io',
    'https://bot:${TOKEN}@github.com',
    'https://bot:<password>@github.com',
    'https://user%20name:p%40ssword@shop.io',
    'https://tom:letmein99@example.org',
    'edgedb://johndoe:supersecure@myhost.com:420',
    '"password": "pass%5B%7F"',
    `Authorization: Basic ${btoa('username:password')}`,
    `const credential = '${btoa('shop-user-a:shop-password-a')}'`,
    `SERVICE_ROLE_KEY=${webToken({ iss: 'supabase-demo', role: 'service_role' })}`,
    `SUPABASE_KEY=${webToken({ iss: 'supabase', role: 'anon' })}`,
    `const names = ['MAPS_API_KEY', '${noise(30)}'];`,
    'API_KEY=your-api-key-here',
    'const token = this.base64Url2Token(x1y2z3);',
    'password = settings.db2.password1Hash',
    `"js-tokens": "sha512-${noise(86)}=="`,
    `publicKey: "${noise(40)}"`,
    `token = "Keyword2ControlFlowStatement"`,
    '-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----',
    `-----BEGIN CERTIFICATE-----\n${noise(64)}\n${noise(64)}\n-----END CERTIFICATE-----`,
  ])('is quiet on case %#', async (text) => {
    expect(await scan(text)).toEqual([]);
  });
});
