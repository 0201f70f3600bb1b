import { expect, test } from 'vitest';
import { sealManifest } from '../../src/effects/manifest.js';
import { ASHA, asha, startSmtp } from '../effects/support.js';
import { countersign, countersignAsync, makeRepository, writeFiles } from '../support/world.js';

const { TEST_IMAP_URL, TEST_IMAP_MAILDIR } = process.env;

const POLICY = `[effects]
timeout = 5
approvers = [{ name = "Asha", key = "${ASHA.key}" }]
allow."email.send" = ["*@example.com"]
email = { from = "bot@example.com", mailboxes = [{ recipients = "priya@example.com", imap_url_env = "TEST_IMAP_URL" }] }
`;

test.skipIf(!TEST_IMAP_URL).each([
  ['delivered', TEST_IMAP_MAILDIR, 'witnessed'],
  ['lost', undefined, 'mismatched'],
])('the command reads a real IMAP mailbox, and mail that is %s', async (_, maildir, status) => {
  const smtp = await startSmtp(() => maildir);
  process.env.SMTP_URL = smtp.url;
  const root = makeRepository({ 'countersign.toml': POLICY });
  const email = JSON.stringify({ type: 'email.send', to: ['priya@example.com'], subject: 'Reçu', body: 'Paid ₹1500.' });
  countersign(root, ['trust', '--activate']);
  const manifest = JSON.parse(countersign(root, ['effect', 'prepare', email, '--json']).stdout);
  writeFiles(root, { 'sealed.json': JSON.stringify(sealManifest(manifest, asha.privateKey)) });
  countersign(root, ['effect', 'accept', 'sealed.json']);
  const { stdout } = await countersignAsync(root, ['effect', 'commit', manifest.id, email, '--json']);
  expect(JSON.parse(stdout), stdout).toMatchObject({ status });
  expect(smtp.delivered).toEqual(['priya@example.com']);
});
