import { readdirSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../../platform/files.js';
import type { Budget } from './budget.js';
import { bytesOf, hasPart, statusOf, type RawPath } from './raw-path.js';
import type { FileEntry, Store } from './store.js';

const MAX_ENTRIES = 200_000;
const MAX_NAME_LENGTH = 255;
/** The share of the time that listing may take, so that some is left for copying. */
const LISTING_SHARE = 0.4;
/** Saved last: when not everything fits, a person's own files matter more. */
const BULK_FOLDERS = ['.git', 'node_modules', '.venv', 'venv', 'target'];

export function permissionsOf(status: Stats): number {
  return status.mode & 0o7777;
}

/** `file` with the links above it resolved, so that any link found there later is a new one. */
export function withRealParent(file: RawPath): RawPath {
  const parent = ifPresent(() => realpathSync.native(bytesOf(path.dirname(file)), 'latin1'));
  return parent === undefined ? file : path.join(parent, path.basename(file));
}

/** The files in which SQLite keeps a database's latest changes. A copy of the database is right only with these. */
export function journalsOf(file: RawPath): RawPath[] {
  return ['-wal', '-journal']
    .map((ending) => file + ending)
    .filter((journal) => path.basename(journal).length <= MAX_NAME_LENGTH && statusOf(journal)?.isFile());
}

/** Copies files, links and whole folders into the store, small files first. */
export function saveFiles(roots: readonly RawPath[], store: Store, budget: Budget): FileEntry[] {
  const found = [...listAll(roots, budget)].map(([file, status]) => ({
    file,
    status,
    bulk: Number(BULK_FOLDERS.some((name) => hasPart(file, name))),
  }));
  return found
    .sort((a, b) => a.bulk - b.bulk || a.status.size - b.status.size || compare(a.file, b.file))
    .flatMap(({ file, status }) => budget.attempt(() => saveEntry(file, status, store, budget)) ?? [])
    .sort((a, b) => compare(a.path, b.path));
}

/** Breadth first, so that a cut-off listing has the shallow files. */
export function listAll(roots: readonly RawPath[], budget: Budget): Map<RawPath, Stats> {
  const found = new Map<RawPath, Stats>();
  const started = Date.now();
  const until = started + ((budget.deadline ?? Infinity) - started) * LISTING_SHARE;
  const queue = [...roots];
  for (const file of queue) {
    if (Date.now() > until || found.size >= MAX_ENTRIES) {
      budget.gap ??= found.size >= MAX_ENTRIES ? 'size-cap' : 'deadline';
      break;
    }
    budget.attempt(() => {
      const status = found.has(file) ? undefined : statusOf(file);
      if (status) found.set(file, status);
      if (!status?.isDirectory()) return;
      for (const name of readdirSync(bytesOf(file), 'latin1')) queue.push(path.join(file, name));
    });
  }
  return found;
}

/** Sockets, pipes and devices hold no content, and are left out. */
function saveEntry(file: RawPath, status: Stats, store: Store, budget: Budget): FileEntry | undefined {
  const mode = permissionsOf(status);
  if (status.isDirectory()) return { kind: 'folder', path: file, mode };
  if (status.isSymbolicLink()) return { kind: 'link', path: file, target: readlinkSync(bytesOf(file), 'latin1') };
  if (!status.isFile() || !budget.allows(status.size)) return undefined;
  const blob = store.putBlob(readFileSync(bytesOf(file)));
  budget.bytes += status.size;
  return { kind: 'file', path: file, mode, blob };
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
