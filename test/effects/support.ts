import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';
import { simulatedPayments } from '../../src/effects/builtin.js';
import { openDesk, type DeskOptions } from '../../src/effects/desk.js';
import { rawKey } from '../../src/effects/keys.js';
import { sealManifest } from '../../src/effects/manifest.js';
import { makeFolder, readJsonl } from '../support/world.js';

export const asha = generateKeyPairSync('ed25519');
export const ASHA = { name: 'Asha', key: rawKey(asha.publicKey).toString('base64') };
export const PAYMENT = { type: 'payment.transfer', amount_minor: 150_000, currency: 'INR', payee: 'Priya' } as const;

/** A desk that trusts Asha, with a quick way to get her seal. */
export function makeDesk(options: Partial<DeskOptions>) {
  const cwd = options.cwd ?? makeFolder();
  const desk = openDesk({ effects: [], approvers: [ASHA], cwd, ...options });
  onTestFinished(() => desk.close());
  async function seal(proposal, idempotencyKey: string = randomUUID()) {
    const sealed = sealManifest(await desk.prepare(proposal, { idempotencyKey }), asha.privateKey);
    await desk.accept(sealed);
    return { ...sealed.manifest, sealed };
  }
  const carryOut = async (proposal) => desk.commit((await seal(proposal)).id, proposal);
  return { ...desk, cwd, seal, carryOut };
}

export function makeBank() {
  const settings = { books: path.join(makeFolder('bank'), 'books.jsonl'), openingBalances: { INR: 10_000_000 } };
  return {
    settings,
    effect: simulatedPayments(settings),
    transfers: () => (fs.existsSync(settings.books) ? readJsonl(settings.books) : []),
  };
}

/** A real SMTP server on loopback that delivers one copy for each recipient into a Maildir. */
export async function startSmtp(
  maildirOf: (address: string) => string | undefined,
  { alter = (text: string) => text, host = '127.0.0.1', ...settings } = {},
) {
  const password = randomUUID();
  const delivered: string[] = [];
  const logins: { overTls: boolean }[] = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth(auth, session, done) {
      logins.push({ overTls: session.secure });
      done(auth.password === password ? null : new Error('Wrong password'), { user: 'bot' });
    },
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody') ? new Error('No such user') : null),
    onData(stream, session, done) {
      stream.toArray().then((chunks) => {
        const text = alter(Buffer.concat(chunks).toString());
        for (const { address } of session.envelope.rcptTo) {
          const maildir = maildirOf(address);
          if (maildir) fs.writeFileSync(path.join(maildir, 'new', randomUUID()), text, { mode: 0o644 });
          delivered.push(address);
        }
        done();
      }, done);
    },
    ...settings,
  });
  // A client that hangs up is part of some tests.
  server.on('error', () => {});
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => new Promise<void>((resolve) => server.close(resolve)));
  const url = `smtp${settings.secure ? 's' : ''}://bot:${password}@${host}:${server.server.address().port}`;
  return { url, password, delivered, logins };
}
