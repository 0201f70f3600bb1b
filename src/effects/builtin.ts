import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { digest, sha256 } from '../core/digest.js';
import type { Effect, Witness } from './effect.js';
import { deleteFiles } from './executors/files.js';
import { pushRef, runRelease, type GitPlace } from './executors/release.js';
import { deleteRows } from './executors/rows.js';
import { simulateTransfer, type SimulatorSettings } from './executors/simulator.js';
import { parseMailUrl } from './mail-server.js';
import type { Email, FileDeletion, Payment, Release, RowDeletion } from './proposal.js';
import { reveal, type Secret } from './secret.js';
import { booksWitness } from './witnesses/books.js';
import { filesWitness } from './witnesses/files.js';
import type { Mailbox } from './witnesses/mailbox.js';
import { remoteWitness } from './witnesses/remote.js';
import { rowsWitness } from './witnesses/rows.js';
import { versionWitness, type VersionEndpoint } from './witnesses/version.js';

/** The name and version of an executor, and a mark of the place where it acts. */
export function adapter(name: string, place: unknown): string {
  return `${name}@1/${digest(place).slice(0, 12)}`;
}

/** No executor here reads `extra`. A person who sealed `dry_run` there would get the real thing. */
function isPlain({ extra }: Pick<Payment, 'extra'>): boolean {
  return extra === undefined;
}

/** Pays in a file of its own. No real money moves. */
export function simulatedPayments({ books, openingBalances }: SimulatorSettings): Effect<Payment> {
  const settings = { books: path.resolve(books), openingBalances };
  return {
    type: 'payment.transfer',
    adapter: adapter('payment.simulator', settings.books),
    handles: isPlain,
    execute: async (payment, { key }) => simulateTransfer(settings, payment, key),
    witness: booksWitness(settings),
  };
}

export function smtpEmail({
  url,
  from,
  mailboxes,
}: {
  url: Secret;
  from: string;
  mailboxes: readonly Mailbox[];
}): Effect<Email> {
  return {
    type: 'email.send',
    adapter: adapter('email.smtp', from),
    handles: isPlain,
    ready: () => void parseMailUrl(reveal(url), 'smtp'),
    execute: async (email, attempt) =>
      (await import('./executors/smtp.js')).sendEmail(reveal(url), from, email, attempt),
    witness: {
      name: 'email.mailbox',
      patience: mailboxes.length > 0 ? 30 : 0,
      state: async () => ({ from }),
      async observe(email, inquiry) {
        const { observeMail } = await import('./witnesses/mailbox.js');
        return observeMail(mailboxes, from, email, inquiry);
      },
    },
  };
}

export function fileDeletion({ root }: { root: string }): Effect<FileDeletion> {
  const folder = path.resolve(root);
  return {
    type: 'data.delete',
    adapter: adapter('data.files', folder),
    handles: (deletion) => isPlain(deletion) && 'paths' in deletion,
    execute: async (deletion) => deleteFiles(folder, deletion),
    witness: filesWitness(folder),
  };
}

/** `name` tells this database from others whose deletions share a grant store. */
export function rowDeletion({
  url,
  witnessUrl = url,
  name = '',
}: {
  url: Secret;
  witnessUrl?: Secret;
  name?: string;
}): Effect<RowDeletion> {
  return {
    type: 'data.delete',
    adapter: adapter('data.rows', name),
    handles: (deletion) => isPlain(deletion) && 'table' in deletion,
    ready: () => void reveal(url),
    execute: (deletion, attempt) => deleteRows(reveal(url), deletion, attempt),
    witness: rowsWitness(witnessUrl),
  };
}

export function gitRelease({ environment, ...place }: GitPlace & { environment: string }): Effect<Release> {
  return {
    type: 'deploy.release',
    adapter: adapter('deploy.git', [environment, place.remote, place.ref]),
    handles: (release) => isPlain(release) && release.environment === environment,
    execute: (release, attempt) => pushRef(place, release, attempt),
    witness: remoteWitness(place),
  };
}

export function commandRelease(settings: {
  environment: string;
  command: string;
  cwd: string;
  endpoint: VersionEndpoint;
}): Effect<Release> {
  const { environment, command, cwd, endpoint } = settings;
  const running = versionWitness(endpoint);
  const witness: Witness<Release> = {
    ...running,
    state: async (release) => ({ ...(await running.state?.(release)), command: commandDigest(command, cwd) }),
  };
  return {
    type: 'deploy.release',
    adapter: adapter('deploy.command', [environment, endpoint.url]),
    handles: (release) => isPlain(release) && release.environment === environment,
    execute: (release, attempt) => runRelease(command, cwd, release, attempt),
    witness,
  };
}

/** Covers the files that the command names, so that a script edited after the seal voids it. */
function commandDigest(command: string, cwd: string): string {
  const contentOf = (word: string): string | null => {
    const file = path.resolve(cwd, word);
    try {
      return statSync(file).isFile() ? sha256(readFileSync(file)) : null;
    } catch {
      // Most words name no file.
      return null;
    }
  };
  const words = [...command.matchAll(/'([^']*)'|"([^"]*)"|[^\s;&|<>()'"]+/g)].map(
    ([bare, single, double]) => single ?? double ?? bare,
  );
  return digest([command, words.map(contentOf)]).slice(0, 32);
}
