import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Git } from '../platform/git.js';
import type { Snapshot } from '../platform/snapshot.js';
import type { History } from './history.js';
import { diffTrees, emptyTree, isFile, listTree, treeWith, type TreeEdit, type TreeEntry } from './trees.js';

/**
 * The project as it would be had the agent done nothing: the tree at the session's start, moved on by whatever a pull,
 * merge, rebase or branch switch has brought in. That is HEAD, less the agent's commits, plus the work that lay
 * uncommitted at the start. It is worked out file by file, because `git merge-tree` starts the repository's merge drivers.
 */
export function baselineTree(git: Git, start: Snapshot, now: Snapshot, history: History): string {
  const arriving = unfinishedMerge(git);
  if (now.head === null || (!history.arrivals && arriving.length === 0)) return start.tree;

  const atHead = listTree(git, now.head);
  const edited = new Map<string, TreeEntry | undefined>();
  const current = (file: string): TreeEntry | undefined => (edited.has(file) ? edited.get(file) : atHead.get(file));
  const apply = (edit: TreeEdit): void => void edited.set(edit.path, merged(git, current(edit.path), edit));

  for (const { id, parents } of history.own) {
    if (parents.length <= 1) diffTrees(git, id, parents[0] ?? emptyTree(git)).forEach(apply);
  }
  arriving.forEach(apply);
  const present = listTree(git, now.tree);
  for (const edit of diffTrees(git, start.head ?? emptyTree(git), start.tree)) {
    const wasSetAside = present.get(edit.path)?.id === current(edit.path)?.id;
    if (!wasSetAside) apply(edit);
  }
  return treeWith(git, now.head, edited);
}

/** The other side of a merge that stopped before its commit. It is in the work tree, but not yet under HEAD. */
function unfinishedMerge(git: Git): TreeEdit[] {
  const other = git.commitOf('MERGE_HEAD');
  const base = other && git.ask(['merge-base', 'HEAD', other]);
  return base ? diffTrees(git, base, other) : [];
}

/** `current` with the edit made to it. Where the two conflict, the edit wins. */
function merged(git: Git, current: TreeEntry | undefined, { from, to }: TreeEdit): TreeEntry | undefined {
  if (current?.id === from?.id || current?.id === to?.id) return to;
  if (!current) return undefined;
  if (!isFile(current) || !isFile(from) || !isFile(to)) return to;
  const folder = mkdtempSync(path.join(tmpdir(), 'countersign-merge-'));
  try {
    const files = [current, from, to].map(({ id }) => {
      writeFileSync(path.join(folder, id), git.bytes(['cat-file', 'blob', id]));
      return path.join(folder, id);
    });
    const { status, stdout } = git.run(['merge-file', '--stdout', '--theirs', ...files]);
    return status === 0 ? { mode: to.mode, id: git.text(['hash-object', '-w', '--stdin'], { input: stdout }) } : to;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
