import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, messageOf } from '../../core/errors.js';
import { Git } from '../../platform/git.js';
import { describeRef, readIndex, readRefs, readStashes, type IndexEntry } from './git-state.js';
import type { Report } from './report.js';
import { restoreRef } from './restore-ref.js';
import type { GitLoss } from './save-git.js';
import type { GitEntry, SavedRepository, Store } from './store.js';

type Staged = Extract<GitEntry, { kind: 'staged' }>;

/** The refs and staged versions that restoring would replace. Looks, and changes nothing. */
export function displacedInRepository(saved: SavedRepository): GitLoss[] {
  const git = open(saved);
  if (!git) return [];
  const repository = git.folder;
  const refs = readRefs(git);
  const index = repository === saved.folder ? readIndex(git) : new Map<string, IndexEntry>();
  return saved.entries.flatMap((entry): GitLoss[] => {
    if (entry.kind === 'stash') return [];
    const now = entry.kind === 'ref' ? refs.get(entry.ref) : index.get(entry.path)?.object;
    if (now === undefined || now === entry.object) return [];
    return entry.kind === 'ref'
      ? [{ kind: 'ref', repository, ref: entry.ref, commit: now }]
      : [{ kind: 'staged', repository, path: path.join(repository, entry.path), blob: now }];
  });
}

/** Call only once `displacedInRepository` is saved. */
export function restoreRepository(saved: SavedRepository, id: string, store: Store, report: Report): void {
  const attempt = (subject: string, step: () => string | undefined): void => {
    try {
      const sentence = step();
      if (sentence) report.git.push(sentence);
    } catch (error) {
      report.failed.push(`${subject}: ${messageOf(error)}`);
    }
  };
  attempt(saved.folder, () => {
    const git = open(saved);
    if (!git) throw new CountersignError('git', 'The repository is gone. Restore or clone it, then undo again.');
    importObjects(git, saved, store);
    for (const entry of saved.entries) {
      if (entry.kind === 'ref') attempt(describeRef(entry.ref), () => restoreRef(git, entry.ref, entry.object, id));
      if (entry.kind === 'stash') attempt(entry.message, () => restoreStash(git, entry.object, entry.message));
    }
    // After the refs, because moving a branch changes the index.
    const index = git.folder === saved.folder ? readIndex(git) : undefined;
    for (const entry of saved.entries) {
      if (entry.kind === 'staged') attempt(entry.path, () => restoreStaged(git, entry, index));
    }
    return undefined;
  });
}

/** Never a repository further up, which git would find by itself once this one is gone. */
function open({ folder, commonFolder }: SavedRepository): Git | undefined {
  const isRepository = (candidate: string, question: string): boolean =>
    existsSync(candidate) && path.resolve(new Git(candidate).ask(['rev-parse', question]) ?? '/') === candidate;
  if (isRepository(folder, '--show-toplevel')) return new Git(folder);
  return isRepository(commonFolder, '--absolute-git-dir') ? new Git(commonFolder) : undefined;
}

function importObjects(git: Git, saved: SavedRepository, store: Store): void {
  const unpack = (pack: string): unknown => git.bytes(['unpack-objects', '-q'], { input: store.blob(pack) });
  const input = saved.entries.flatMap((entry) => (entry.kind === 'staged' ? [] : [`${entry.object}\n`])).join('');
  const isComplete = (): boolean =>
    git.run(['rev-list', '--objects', '--quiet', '--stdin', '--not', '--all'], { input }).status === 0;
  unpack(saved.pack);
  if (isComplete()) return;
  // The history under these commits was on a ref that has gone since, and was saved in its turn.
  for (const other of store.snapshots().flatMap((snapshot) => store.contents(snapshot).repositories)) {
    if (other.commonFolder === saved.commonFolder) unpack(other.pack);
  }
  if (isComplete()) return;
  throw new CountersignError('git', 'The history under the saved commits is gone. Fetch it, then undo again.');
}

function restoreStash(git: Git, commit: string, message: string): string | undefined {
  if (readStashes(git).includes(commit)) return undefined;
  git.bytes(['update-ref', '--create-reflog', '-m', message || 'Restored stash', 'refs/stash', commit]);
  return `Restored the stash "${message}".`;
}

function restoreStaged(git: Git, entry: Staged, index: Map<string, IndexEntry> | undefined): string | undefined {
  if (!index) throw new CountersignError('git', 'The work tree that it was staged in is gone.');
  const now = index.get(entry.path);
  if (now && now.stage > 0) throw new CountersignError('refused', 'Resolve its merge conflict, then undo again.');
  if (now?.object === entry.object && now.mode === entry.mode) return undefined;
  git.bytes(['update-index', '--add', '--cacheinfo', `${entry.mode},${entry.object},${entry.path}`]);
  return `Restored the staged version of ${entry.path}.`;
}
