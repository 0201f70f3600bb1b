import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, systemCode } from '../core/errors.js';
import { pause } from './clock.js';
import { ifPresent, listFolder, makePrivateFolder } from './files.js';
import { birthOf, isAlive, processSpace } from './liveness.js';

const FREE = 'free';
const WAIT_MS = 15_000;
/** A holder whose life cannot be checked is taken for dead after this long. Real holds last under a millisecond. */
const LEASE_MS = 5000;

/** Who this process is, which never changes. */
let self: { pid: number; birth: string; space: string } | undefined;

/**
 * Runs `work` while holding the lock in `folder`. The lock is one token file, taken by renaming it to a name that
 * identifies the holder. Taking over from a dead holder is the same rename, so two processes can never both win.
 */
export function withLock<T>(folder: string, work: () => T): T {
  const held = acquire(folder);
  try {
    return work();
  } finally {
    moved(held, path.join(folder, FREE));
  }
}

function acquire(folder: string): string {
  self ??= { pid: process.pid, birth: birthOf(process.pid) ?? '', space: processSpace() };
  const deadline = Date.now() + WAIT_MS;
  for (;;) {
    const mine = path.join(folder, [self.pid, self.birth, self.space, Date.now()].join('_'));
    if (moved(path.join(folder, FREE), mine)) return mine;
    const [token] = listFolder(folder);
    if (token === undefined) create(folder);
    else if (token !== FREE && isAbandoned(token, self.space) && moved(path.join(folder, token), mine)) return mine;
    else if (Date.now() < deadline) pause(1 + Math.random() * 4);
    else
      throw new CountersignError(
        'state',
        `Process ${token.split('_')[0]} does not let go of ${folder}. End that process.`,
      );
  }
}

/** The folder appears with its token already inside, and a rename never replaces a folder that holds one. */
function create(folder: string): void {
  makePrivateFolder(path.dirname(folder));
  const draft = mkdtempSync(`${folder}.`);
  try {
    writeFileSync(path.join(draft, FREE), '');
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!['ENOTEMPTY', 'EEXIST'].includes(systemCode(error) ?? '') && listFolder(folder).length === 0) throw error;
  }
}

function moved(from: string, to: string): boolean {
  return ifPresent(() => renameSync(from, to) ?? true) ?? false;
}

function isAbandoned(token: string, ourSpace: string): boolean {
  const [pid, birth, space, since] = token.split('_');
  const leaseIsOver = !(Date.now() - Number(since) < LEASE_MS);
  // A process id means nothing in another namespace, and without a birth time it may have been reused.
  if (space !== ourSpace) return leaseIsOver;
  return birth ? birthOf(Number(pid)) !== birth : leaseIsOver || !isAlive(Number(pid));
}
