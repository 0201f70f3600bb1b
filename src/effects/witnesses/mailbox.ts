import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import PostalMime, { type Email as Message } from 'postal-mime';
import { CountersignError } from '../../core/errors.js';
import { listed } from '../../core/text.js';
import { ifPresent, listFolder } from '../../platform/files.js';
import type { Inquiry, Observation } from '../effect.js';
import { messageIdOf } from '../message-id.js';
import type { Email } from '../proposal.js';
import { reveal, type Secret } from '../secret.js';

/** Where mail for the addresses that match `recipients` can be read. */
export type Mailbox = { recipients: string } & ({ maildir: string } | { imapUrl: Secret });

/** A mail server may date an arrival to the second. */
const ROUNDING_MS = 1000;
/** With a Message-ID to go by, the time only keeps the search short, and clocks may differ. */
const CLOCK_MARGIN_MS = 3_600_000;

/** Done means that each recipient's mailbox holds the sealed message, once. */
export async function observeMail(
  mailboxes: readonly Mailbox[],
  from: string,
  email: Email,
  inquiry: Inquiry,
): Promise<Observation> {
  const boxOf = (address: string): Mailbox | undefined =>
    mailboxes.find(({ recipients }) => picomatch.isMatch(address, recipients, { nocase: true, dot: true }));
  const unseen = email.to.filter((address) => !boxOf(address));
  if (unseen.length > 0) throw new CountersignError('bad-input', `No mailbox is set up for ${listed(unseen)}.`);
  const waiting: string[] = [];
  for (const box of new Set(email.to.flatMap((address) => boxOf(address) ?? []))) {
    const addresses = email.to.filter((address) => boxOf(address) === box);
    const copies = await copiesIn(box, email, inquiry);
    if (copies.length > addresses.length || !copies.every((copy) => isAsSealed(copy, from, email)))
      return { found: 'different', detail: `The mailbox of ${listed(addresses)} holds a changed or repeated message.` };
    // A mailbox that several recipients share shows that all were reached only by a copy for each.
    if (copies.length < addresses.length) waiting.push(...addresses.slice(copies.length));
  }
  if (waiting.length === 0) return { found: 'done', detail: `The message is in the mailbox of ${listed(email.to)}.` };
  if (waiting.length === email.to.length) return { found: 'nothing', detail: 'The message is in no mailbox.' };
  return {
    found: 'different',
    detail: `The message has reached ${email.to.length - waiting.length} of ${email.to.length} recipients.`,
  };
}

async function copiesIn(box: Mailbox, { subject }: Email, { key, since }: Inquiry): Promise<Message[]> {
  const id = key && messageIdOf(key);
  const after = new Date(since.getTime() - (id ? CLOCK_MARGIN_MS : ROUNDING_MS));
  const sources =
    'maildir' in box
      ? readMaildir(box.maildir, after)
      : await (await import('./imap.js')).readImap(reveal(box.imapUrl), after, id ? { 'message-id': id } : undefined);
  const messages = await Promise.all(sources.map((source) => PostalMime.parse(source)));
  return messages.filter((message) => (id ? message.messageId === id : folded(message.subject) === folded(subject)));
}

function readMaildir(folder: string, after: Date): Buffer[] {
  const inside = (part: string, names: string[]): string[] => names.map((name) => path.join(folder, part, name));
  // Without new/ this is no Maildir, and its emptiness would prove nothing.
  const files = [
    ...inside('new', readdirSync(path.join(folder, 'new'))),
    ...inside('cur', listFolder(path.join(folder, 'cur'))),
  ];
  return files.flatMap((file) => ifPresent(() => (statSync(file).mtime >= after ? [readFileSync(file)] : [])) ?? []);
}

function isAsSealed(message: Message, from: string, { to, subject, body }: Email): boolean {
  const addressed = [...(message.to ?? []), ...(message.cc ?? [])].map(({ address }) => address ?? '');
  const asSet = (addresses: string[]): string => [...new Set(addresses.map((one) => one.toLowerCase()))].sort().join();
  const sender = /<(.+)>/.exec(from)?.[1] ?? from;
  return (
    asSet(addressed) === asSet(to) &&
    asSet([message.from?.address ?? '']) === asSet([sender]) &&
    folded(message.subject) === folded(subject) &&
    folded(message.text) === folded(body) &&
    message.attachments.length === 0
  );
}

/** Mail servers wrap lines and change their ends. */
function folded(text: string = ''): string {
  return text.replace(/\s+/g, ' ').trim();
}
