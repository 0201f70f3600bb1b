import { ImapFlow } from 'imapflow';
import { parseMailUrl } from '../mail-server.js';

const QUIET_MS = 15_000;
const DAY_MS = 86_400_000;

/** The messages that arrived since `after`. The mailbox is opened read-only, so that none is marked as seen. */
export async function readImap(
  url: string,
  after: Date,
  header: Record<string, string> | undefined,
): Promise<Buffer[]> {
  const { host, port, secure, mustUpgrade, auth, path } = parseMailUrl(url, 'imap');
  const timeouts = { connectionTimeout: QUIET_MS, greetingTimeout: QUIET_MS, socketTimeout: QUIET_MS };
  const client = new ImapFlow({
    host,
    port,
    secure,
    auth,
    doSTARTTLS: mustUpgrade || undefined,
    logger: false,
    ...timeouts,
  });
  // A lost connection also fails the command that is waiting. Unheard, the event would end the process.
  client.on('error', () => {});
  try {
    await client.connect();
    await client.mailboxOpen(path || 'INBOX', { readOnly: true });
    // IMAP searches by whole days, in the server's own zone.
    const found = await client.search({ since: new Date(after.getTime() - DAY_MS), ...(header && { header }) });
    if (!found) throw new Error('the IMAP server refused the search');
    const dated = found.length > 0 ? await client.fetchAll(found, { internalDate: true }) : [];
    const recent = dated.filter(({ internalDate = 0 }) => new Date(internalDate) >= after).map(({ seq }) => seq);
    const messages = recent.length > 0 ? await client.fetchAll(recent, { source: true }) : [];
    return messages.flatMap(({ source }) => source ?? []);
  } catch (error) {
    // ImapFlow's own message is only "Command failed".
    const { responseText } = error as { responseText?: string };
    throw responseText ? new Error(`the IMAP server answered: ${responseText}`) : error;
  } finally {
    client.close();
  }
}
