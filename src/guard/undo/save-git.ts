import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { Loss } from '../../core/loss.js';
import { Git } from '../../platform/git.js';
import type { Budget } from './budget.js';
import { readIndex, readRefs, readStashes } from './git-state.js';
import type { GitEntry, SavedRepository, Store } from './store.js';

export type GitLoss = Exclude<Loss, { kind: 'file' }>;

const SUBMODULE_MODE = '160000';

/** Packs each repository's losses into the store, where no `git gc` reaches them. It only reads the repository. */
export function saveRepositories(losses: readonly GitLoss[], store: Store, budget: Budget): SavedRepository[] {
  const folders = [...new Set(losses.map(({ repository }) => repository))].sort();
  return folders.flatMap((folder) => {
    const own = losses.filter(({ repository }) => repository === folder);
    return budget.attempt(() => saveRepository(folder, own, store, budget)) ?? [];
  });
}

function saveRepository(folder: string, losses: GitLoss[], store: Store, budget: Budget): SavedRepository | undefined {
  if (!budget.allows(0)) return undefined;
  const git = new Git(folder, { deadline: budget.deadline });
  const refs = readRefs(git);
  const entries = [...refEntries(git, losses, refs), ...stashEntries(git, losses), ...stagedEntries(git, losses)];

  // Refs that go in the same action cannot vouch for each other's commits.
  for (const loss of losses) if (loss.kind === 'ref') refs.delete(loss.ref);
  refs.delete('refs/stash');
  const wanted = entries.filter((entry) => entry.kind !== 'staged' || entry.mode !== SUBMODULE_MODE);
  const revisions = [...wanted.map(({ object }) => object), ...[...refs.values()].map((object) => `^${object}`)];
  const input = revisions.map((revision) => `${revision}\n`).join('');

  const estimate = Number(git.text(['rev-list', '--objects', '--disk-usage', '--stdin'], { input }));
  if (!budget.allows(estimate)) return undefined;
  // With one thread, the same objects give the same bytes, and so the same snapshot.
  const pack = git.bytes(['pack-objects', '--revs', '--stdout', '--quiet', '--threads=1'], { input });
  budget.bytes += pack.length;
  return {
    folder: realpathSync.native(folder),
    commonFolder: realpathSync.native(path.resolve(folder, git.text(['rev-parse', '--git-common-dir']))),
    pack: store.putBlob(pack),
    entries,
  };
}

function refEntries(git: Git, losses: GitLoss[], refs: Map<string, string>): GitEntry[] {
  return losses
    .filter((loss) => loss.kind === 'ref')
    .map(({ ref, commit }) => {
      const named = refs.get(ref) ?? commit;
      const isAnnotatedTag = named !== commit && git.commitOf(named) === commit;
      return { kind: 'ref', ref, object: isAnnotatedTag ? named : commit };
    });
}

/** Oldest first, so that storing them one after another rebuilds the order. */
function stashEntries(git: Git, losses: GitLoss[]): GitEntry[] {
  const lost = losses.filter((loss) => loss.kind === 'stash');
  const order = lost.length > 1 ? readStashes(git) : [];
  return lost
    .sort((a, b) => order.indexOf(a.commit) - order.indexOf(b.commit))
    .map(({ commit, message }) => ({ kind: 'stash', message, object: commit }));
}

function stagedEntries(git: Git, losses: GitLoss[]): GitEntry[] {
  const lost = losses.filter((loss) => loss.kind === 'staged');
  if (lost.length === 0) return [];
  const index = readIndex(git);
  return lost.map((loss) => {
    const file = path.relative(git.folder, loss.path).replaceAll(path.sep, '/');
    return { kind: 'staged', path: file, mode: index.get(file)?.mode ?? '100644', object: loss.blob };
  });
}
