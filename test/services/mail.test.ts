import { execFile } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sealManifest } from '../../src/effects/manifest.js';
import { ASHA, asha, startSmtp } from '../effects/support.js';
import { BIN, countersign, makeRepository, read, writeFiles } from '../support/world.js';

const { TEST_MAIL_FOLDER: FOLDER, TEST_IMAP_PASSWORD, TEST_IMAP_PORT, TEST_IMAPS_PORT } = process.env;
if (!FOLDER) throw new Error('These tests need the IMAP server that .ci/services starts.');

/** Loopback too, but not an address that is known to be this machine. */
const ELSEWHERE = '127.0.0.2';
const TLS = { key: read(FOLDER, 'key.pem'), cert: read(FOLDER, 'cert.pem'), disabledCommands: [] };
const EMAIL = JSON.stringify({ type: 'email.send', to: ['priya@example.com'], subject: 'Reçu', body: 'Paid ₹1500.' });
const POLICY = `[effects]
timeout = 8
approvers = [{ name = "Asha", key = "${ASHA.key}" }]
allow."email.send" = ["*@example.com"]
email = { from = "bot@example.com", mailboxes = [{ recipients = "priya@example.com", imap_url_env = "IMAP_URL" }] }
`;

async function send({
  smtp: settings = {},
  imaps = false,
  password = TEST_IMAP_PASSWORD,
  lost = false,
  trusted = true,
}) {
  const smtp = await startSmtp(() => (lost ? undefined : path.join(FOLDER, 'mail')), settings);
  const imap = `imap${imaps ? 's' : ''}://priya:${password}@${ELSEWHERE}:${imaps ? TEST_IMAPS_PORT : TEST_IMAP_PORT}`;
  const env = { SMTP_URL: smtp.url, IMAP_URL: imap, NODE_EXTRA_CA_CERTS: trusted ? path.join(FOLDER, 'cert.pem') : '' };
  const root = makeRepository({ 'countersign.toml': POLICY });
  countersign(root, ['trust', '--activate']);
  const manifest = JSON.parse(countersign(root, ['effect', 'prepare', EMAIL, '--json']).stdout);
  writeFiles(root, { 'sealed.json': JSON.stringify(sealManifest(manifest, asha.privateKey)) });
  countersign(root, ['effect', 'accept', 'sealed.json']);
  // Not run in step, as the SMTP server lives in this process.
  const commit = [BIN, 'effect', 'commit', manifest.id, EMAIL, '--json'];
  const [stdout, stderr] = await new Promise<string[]>((resolve) =>
    execFile(process.execPath, commit, { cwd: root, env: { ...process.env, ...env } }, (_, ...output) =>
      resolve(output),
    ),
  );
  for (const secret of [smtp.password, password]) expect(stdout + stderr).not.toContain(secret);
  return { ...JSON.parse(stdout), ...smtp };
}

test.each([
  ['STARTTLS', { smtp: { ...TLS, host: ELSEWHERE } }],
  ['TLS from the start', { smtp: { ...TLS, host: ELSEWHERE, secure: true }, imaps: true }],
])('mail is sent and read under %s', async (_, how) => {
  const sent = await send(how);
  expect(sent, sent.reason).toMatchObject({
    status: 'witnessed',
    delivered: ['priya@example.com'],
    logins: [{ overTls: true }],
  });
});

test('mail that is accepted and lost is a mismatch', async () => {
  expect(await send({ lost: true })).toMatchObject({ status: 'mismatched', delivered: ['priya@example.com'] });
});

test('a mailbox that refuses the password leaves it unwitnessed, and says why', async () => {
  expect(await send({ password: 'not-the-password' })).toMatchObject({
    status: 'unwitnessed',
    reason: expect.stringContaining('Authentication failed'),
  });
});

test.each([
  ['offers no TLS', { smtp: { host: ELSEWHERE } }, 'pending'],
  ['has an unknown certificate', { smtp: { ...TLS, host: ELSEWHERE }, trusted: false }, 'unwitnessed'],
])('a server that %s gets no password and no message', async (_, how, status) => {
  expect(await send(how)).toMatchObject({ status, logins: [], delivered: [] });
});
