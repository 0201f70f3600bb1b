import { connect } from 'node:net';
import { createTransport } from 'nodemailer';
import { listed } from '../../core/text.js';
import type { Attempt } from '../effect.js';
import { parseMailUrl } from '../mail-server.js';
import { messageIdOf } from '../message-id.js';
import type { Email } from '../proposal.js';

const QUIET_MS = 30_000;

export async function sendEmail(
  url: string,
  from: string,
  { to, subject, body }: Email,
  { key, signal }: Attempt,
): Promise<void> {
  const { host, port, secure, mustUpgrade, auth } = parseMailUrl(url, 'smtp');
  const timeouts = { connectionTimeout: QUIET_MS, greetingTimeout: QUIET_MS, socketTimeout: QUIET_MS };
  const transport = createTransport({
    host,
    port,
    secure,
    auth,
    requireTLS: mustUpgrade,
    ...timeouts,
    // Nodemailer cannot be told to stop, and a slow server would get the message after it had been called not done.
    getSocket(_, done) {
      const connection = connect({ host, port, signal });
      connection.once('error', done).once('connect', () => done(null, { connection: connection.off('error', done) }));
    },
  });
  try {
    signal.throwIfAborted();
    const { rejected } = await transport.sendMail({ from, to, subject, text: body, messageId: messageIdOf(key) });
    if (rejected.length > 0) throw new Error(`the server refused ${listed(rejected.map(String))}`);
  } finally {
    transport.close();
  }
}
