import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { smtpEmail } from '../../src/effects/builtin.js';
import { parseMailUrl } from '../../src/effects/mail-server.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { makeFolder } from '../support/world.js';
import { makeDesk, startSmtp } from './support.js';

const EMAIL = {
  type: 'email.send',
  to: ['priya@example.com', 'ravi@example.com'],
  subject: 'Reçu ₹1500 — "paid"',
  body: `Namaste,\n.\nBcc: x@other.test\n${'long '.repeat(300)}\n`,
};

async function setUp({ alter, loses, password, from = 'Billing <bot@example.com>' } = {}) {
  const root = makeFolder('mail');
  const mailboxes = ['priya', 'ravi', 'nobody'].map((name) => ({
    recipients: `${name}@example.com`,
    maildir: path.join(root, name),
  }));
  for (const { maildir } of mailboxes) fs.mkdirSync(path.join(maildir, 'new'), { recursive: true });
  const smtp = await startSmtp(
    (address) => (loses ? undefined : mailboxes.find(({ recipients }) => recipients === address)?.maildir),
    { alter },
  );
  const effect = smtpEmail({ url: password ? smtp.url.replace(smtp.password, password) : smtp.url, from, mailboxes });
  const desk = makeDesk({
    effects: [{ ...effect, witness: { ...effect.witness, patience: 0 } }],
    allow: { 'email.send': ['*@example.com'] },
  });
  return { smtp, desk };
}

test('an email is sent once, is found in each mailbox, and leaves its text in no record', async () => {
  const { smtp, desk } = await setUp();
  const { id } = await desk.seal(EMAIL);
  expect(await desk.commit(id, { ...EMAIL, body: 'Other' })).toMatchObject({ rule: 'AT-MAIL-001' });
  const outcome = await desk.commit(id, EMAIL);
  expect(outcome).toMatchObject({ status: 'witnessed' });
  await desk.commit(id, EMAIL);
  expect(smtp.delivered).toEqual(EMAIL.to);
  const records = JSON.stringify([outcome, readRecords(findProject(desk.cwd), 'terminal')]);
  for (const secret of ['Namaste', 'Reçu', smtp.password]) expect(records).not.toContain(secret);
});

test.each([
  ['is accepted and lost', { loses: true }, EMAIL, 'mismatched'],
  ['is changed on the way', { alter: (text: string) => text.replace('Namaste', 'Goodbye') }, EMAIL, 'mismatched'],
  ['reaches only some', {}, { ...EMAIL, to: ['priya@example.com', 'nobody@example.com'] }, 'mismatched'],
  ['goes where no mailbox can be read', {}, { ...EMAIL, to: ['zoe@example.com'] }, 'unwitnessed'],
  ['is refused for its password', { password: 'not-the-password' }, EMAIL, 'pending'],
])('an email that %s is no success', async (_, options, email, status) => {
  const outcome = await (await setUp(options)).desk.carryOut(email);
  expect(outcome.status).toBe(status);
  expect(JSON.stringify(outcome)).not.toContain('not-the-password');
});

test('without its URL, the seal is not spent', async () => {
  const effects = [smtpEmail({ url: { env: 'NO_SUCH_URL' }, from: 'bot@example.com', mailboxes: [] })];
  const desk = makeDesk({ effects, allow: { 'email.send': ['*'] } });
  const { id } = await desk.seal(EMAIL);
  await expect(desk.commit(id, EMAIL)).rejects.toThrow('NO_SUCH_URL is not set');
  expect(await desk.revoke(id, 'Asha')).toEqual({ stopped: true });
});

test('an email is not handed to a slow server once the time is up', async () => {
  const timeout = 25;
  let greet, hungUp;
  const closed = new Promise((resolve) => (hungUp = resolve));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  const onConnect = (_, done) => {
    greet = done;
    vi.advanceTimersByTime(timeout * 1000);
  };
  const smtp = await startSmtp(() => undefined, { onConnect, onClose: () => hungUp() });
  const effects = [smtpEmail({ url: smtp.url, from: 'bot@example.com', mailboxes: [] })];
  const outcome = await makeDesk({ effects, allow: { 'email.send': ['*'] }, timeout }).carryOut(EMAIL);
  expect(outcome.reason).toContain('no answer');
  greet();
  await closed;
  expect(smtp.delivered).toEqual([]);
});

test.each(['12#34', '12/34', '12?34', '100%'])(
  'the bare password %s is refused, and not taken for a port',
  (password) => {
    expect(() => parseMailUrl(['smtp://bot', `${password}@mail.example.com`].join(':'), 'smtp')).toThrow(
      'percent-encoded',
    );
  },
);

test('a password leaves this machine only under TLS', () => {
  expect(parseMailUrl(['smtp://a', 'b%40@mail.example.com'].join(':'), 'smtp')).toMatchObject({
    mustUpgrade: true,
    port: 587,
    auth: { pass: 'b@' },
  });
});
