import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../src/secrets/mask.js';
import { privateKey, TOKENS } from '../support/secrets.js';

describe('masking', () => {
  test.each([
    'PGPASSWORD=@@ psql -h db',
    'export STRIPE_KEY="@@"; run',
    'PASS=@@ DB_PW=@@ deploy',
    'ENV API_KEY @@',
    'keytool -list -storepass @@',
    '<password>@@</password>',
    'mysql -u root -p@@ shop',
    'twine upload -u me -p @@ dist/*',
    'cargo login @@',
    'dotnet nuget push a.nupkg -k @@',
    'npm publish --otp @@',
    'echo @@ | wrangler secret put MAPS',
    'gh secret set MAPS <<< @@',
    'fly secrets set MAPS=@@ OTHER="@@" -a shop',
    'lftp -u me,@@ host',
    'sqlplus scott/@@@db',
    'migrate -database "me:@@@tcp(db:3306)/shop" up',
    'JWT_SECRET_KEY_V2=@@ start',
    'sshpass -p @@ ssh host',
    'docker login -u me -p @@ registry.io',
    'redis-cli -h cache -a @@ ping',
    'curl -su me:@@ https://x.io',
    'curl --user "me:@@" https://x.io',
    'curl -H "Authorization: Bearer @@" -H "X-Api-Key: @@" x',
    'request.setHeader("Authorization", "Basic @@")',
    'curl -H "Cookie: @@" x',
    `curl -d '{"password":"@@","user":"me"}' x`,
    String.raw`curl -d "{\"password\":\"@@\"}" x`,
    'curl "https://x.io/?access_token=@@&page=2"',
    'deploy --password @@ --api-key=@@ --force',
    'git clone https://me:@@@github.com/a/b',
    'echo @@ | docker login --password-stdin',
    'aws configure set aws_secret_access_key @@',
    'kubectl create secret generic a --from-literal=db=@@',
    `psql -c "ALTER USER me PASSWORD '@@'"`,
    "  password: '@@',",
  ])('%s', (template) => {
    expect(maskSecrets(template.replaceAll('@@', 'hunter2'))).toBe(template.replaceAll('@@', '****'));
  });

  test.each([
    'mkdir -p a/b && ssh -p 2222 host && docker run -u 1000:1000 -p 80:80 web',
    'mysql -u root -p shop',
    'curl -H "Authorization: Bearer $API_TOKEN" https://x.io:8080/a@b',
    'TOKEN=$(gh auth token) deploy --token "$TOKEN" --password-file a.txt',
    '--- PASS: TestLogin (0.00s)\n# pass: 12\nSyntaxError: Unexpected token: }',
    'git commit --author=me -m "Fix the password reset"',
  ])('leaves %s', (text) => {
    expect(maskSecrets(text)).toBe(text);
  });

  test('a dollar sign in single quotes is no variable', () => {
    expect(maskSecrets("PASSWORD='$ecret' PIN_SECRET=123")).toBe("PASSWORD='****' PIN_SECRET=****");
  });

  test('a password may hold a slash, an at sign or an escaped space', () => {
    expect(maskSecrets('a://u:p/a#ss@h a://u:p@ss@h TOKEN=a\\ b run')).toBe('a://u:****@h a://u:****@h TOKEN=**** run');
  });

  test('hides a private key, whole or cut short', () => {
    const key = privateKey();
    for (const text of [key, key.slice(0, 70)]) expect(maskSecrets(text)).not.toContain(key.slice(50, 68));
  });

  test('hides a token whatever surrounds it', () => {
    const around = fc.string({
      unit: fc.constantFrom('"', "'", '$(', '=', ' ', 'token=', '://', ':', '@', '\n', '\\'),
    });
    const property = fc.property(around, fc.constantFrom(...Object.values(TOKENS)), around, (before, token, after) => {
      expect(maskSecrets(`${before} ${token} ${after}`)).not.toContain(token.slice(-12));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
