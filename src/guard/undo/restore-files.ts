import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../core/digest.js';
import { CountersignError, messageOf } from '../../core/errors.js';
import { isWithin } from '../../platform/files.js';
import { Budget } from './budget.js';
import { bytesOf, shownPath, statusOf, type RawPath } from './raw-path.js';
import type { Report } from './report.js';
import { journalsOf, listAll, permissionsOf } from './save-files.js';
import type { FileEntry, Store } from './store.js';

const OWNER_ACCESS = 0o700;

export interface FilePlan {
  entries: FileEntry[];
  /** What is on disk now and will be replaced. */
  displaced: RawPath[];
  /** What to remove first, because two states of a repository or of a database do not mix. */
  removed: RawPath[];
}

/** Looks, and changes nothing. */
export function planFiles(saved: FileEntry[], isWhole: boolean, report: Report): FilePlan {
  const plan: FilePlan = { entries: [], displaced: [], removed: [] };
  /** For each folder: `compare` what it holds, `write` it all afresh, or `leave` it out. */
  const treatments = new Map<RawPath, 'compare' | 'write' | 'leave'>();
  const savedPaths = new Set(saved.map((entry) => entry.path));
  for (const entry of saved) {
    let treatment = treatments.get(path.dirname(entry.path));
    if (treatment === undefined) refuseDetour(path.dirname(entry.path));
    treatment ??= 'compare';
    const isCompared = treatment === 'compare';
    const status = isCompared ? statusOf(entry.path) : undefined;
    const isRepository = entry.kind === 'folder' && path.basename(entry.path) === '.git';
    if (status && isRepository && !isWhole) {
      report.failed.push(`${shownPath(entry.path)} was left as it is, because only a part of it may have been saved.`);
      treatment = 'leave';
    } else if (status && !(isRepository ? holdsExactly(entry.path, saved) : matches(entry))) {
      plan.displaced.push(entry.path);
      if (isRepository) plan.removed.push(entry.path);
      treatment = 'write';
    }
    if (entry.kind === 'file' && isCompared) planJournals(entry, savedPaths, plan, report);
    if (entry.kind === 'folder') treatments.set(entry.path, treatment);
    if (treatment !== 'leave') plan.entries.push(entry);
  }
  return plan;
}

/** SQLite would play a newer journal onto the restored database, and so repeat the loss or corrupt it. */
function planJournals(entry: FileEntry, savedPaths: ReadonlySet<RawPath>, plan: FilePlan, report: Report): void {
  const newer = journalsOf(entry.path).filter((journal) => !savedPaths.has(journal));
  if (newer.length === 0) return;
  // Saving a database saves its journals.
  plan.displaced.push(entry.path);
  plan.removed.push(...newer);
  if (matches(entry)) report.files.push(shownPath(entry.path));
}

/** Call only once `plan.displaced` is saved. Files that the snapshot does not name stay. */
export function restoreFiles(plan: FilePlan, store: Store, report: Report): void {
  for (const stale of plan.removed) rmSync(bytesOf(stale), { recursive: true, force: true });
  const checkedFolders = new Set<RawPath>();
  const restoredFolders: { path: RawPath; mode: number }[] = [];
  for (const entry of plan.entries) {
    try {
      const parent = path.dirname(entry.path);
      if (!checkedFolders.has(parent)) {
        // Again, because moving a branch may have checked out a link.
        refuseDetour(parent);
        mkdirSync(bytesOf(parent), { recursive: true });
        checkedFolders.add(parent);
      }
      if (!matches(entry)) {
        write(entry, store);
        report.files.push(shownPath(entry.path));
      }
      if (entry.kind !== 'folder') continue;
      chmodSync(bytesOf(entry.path), entry.mode | OWNER_ACCESS);
      restoredFolders.push(entry);
    } catch (error) {
      report.failed.push(`${shownPath(entry.path)}: ${messageOf(error)}`);
    }
  }
  // Last, because a folder may be read-only.
  for (const folder of restoredFolders.reverse()) chmodSync(bytesOf(folder.path), folder.mode);
}

/** Saved paths hold no links, so a link on the way is new, and would lead the write somewhere else. */
function refuseDetour(folder: RawPath): void {
  for (let current = folder; current !== path.dirname(current); current = path.dirname(current)) {
    const status = statusOf(current);
    if (!status || status.isDirectory()) continue;
    const now = status.isSymbolicLink() ? 'a symbolic link' : 'a file';
    throw new CountersignError(
      'refused',
      `${shownPath(current)} was a folder and is now ${now}. Move it away and try again.`,
    );
  }
}

function matches(entry: FileEntry): boolean {
  const status = statusOf(entry.path);
  const file = bytesOf(entry.path);
  if (!status) return false;
  if (entry.kind === 'folder') return status.isDirectory();
  if (entry.kind === 'link') return status.isSymbolicLink() && readlinkSync(file, 'latin1') === entry.target;
  return status.isFile() && permissionsOf(status) === entry.mode && sha256(readFileSync(file)) === entry.blob;
}

function holdsExactly(folder: RawPath, saved: FileEntry[]): boolean {
  const inside = saved.filter((entry) => isWithin(folder, entry.path));
  return listAll([folder], new Budget(Infinity, undefined)).size === inside.length && inside.every(matches);
}

/** By renaming a draft, which replaces a link instead of following it and never leaves half a file. */
function write(entry: FileEntry, store: Store): void {
  const file = bytesOf(entry.path);
  if (entry.kind === 'folder') {
    rmSync(file, { force: true });
    mkdirSync(file, OWNER_ACCESS);
    return;
  }
  const draft = bytesOf(path.join(path.dirname(entry.path), `.countersign-${randomUUID()}`));
  try {
    if (entry.kind === 'link') symlinkSync(bytesOf(entry.target), draft);
    else {
      writeFileSync(draft, store.blob(entry.blob), { flag: 'wx', mode: 0o600 });
      chmodSync(draft, entry.mode);
    }
    if (statusOf(entry.path)?.isDirectory()) rmSync(file, { recursive: true });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
