import { describe, expect, test } from 'vitest';
import { isSecretFolder, secretsHeldBy } from '../../src/secrets/files.js';
import { isSecretName } from '../../src/secrets/names.js';
import { privateKey } from '../support/secrets.js';

describe('names', () => {
  test.each(['DB_PASSWORD', 'clientSecret', 'api-key', 'STRIPE_KEY', 'MYSQL_PWD', '_authToken'])(
    '%s is secret',
    (name) => {
      expect(isSecretName(name)).toBe(true);
    },
  );
  test.each(['PWD', 'key', 'max_tokens', 'PUBLIC_KEY', 'CACHE_KEY', 'SSH_AUTH_SOCK', 'bypass'])('%s is not', (name) => {
    expect(isSecretName(name)).toBe(false);
  });
});

describe('files', () => {
  test.each([
    '.env',
    'a/.env.local',
    '.env.production',
    'id_rsa',
    '/h/.ssh/work',
    'a.pem',
    '/h/.aws/credentials',
    '/h/.kube/config-prod',
    'shop-firebase-adminsdk-ab1-123.json',
    '/h/.config/configstore/firebase-tools.json',
    '/etc/shadow',
    '.npmrc',
    String.raw`C:\h\.netrc`,
  ])('%s holds secrets', (file) => expect(secretsHeldBy(file)).toBeDefined());
  test.each([
    '.env.example',
    '.env.local.sample',
    'id_rsa.pub',
    '/h/.ssh/known_hosts',
    'src/env.ts',
    '.env.d.ts',
    'credentials',
    'debug.keystore',
  ])('%s does not', (file) => expect(secretsHeldBy(file)).toBeUndefined());
  test.each([
    ['ca.pem', '-----BEGIN CERTIFICATE-----\n', privateKey()],
    ['.npmrc', 'save-exact=true\n//r.io/:_authToken=${NPM_TOKEN}', '//r.io/:_authToken=abc'],
    ['.env.test', 'PORT=1\nAPI_KEY=\n', 'API_KEY=abc'],
  ])('%s depends on its content', (file, harmless, secret) => {
    expect(secretsHeldBy(file, () => harmless)).toBeUndefined();
    expect(secretsHeldBy(file, () => secret)).toBeDefined();
  });
  test('folders', () => {
    expect(['/h/.ssh', '/h/.aws/', '/h/ssh', '/h'].map(isSecretFolder)).toEqual([true, true, false, false]);
  });
});
