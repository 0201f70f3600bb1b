import { CountersignError } from '../core/errors.js';
import type { Git } from '../platform/git.js';
import { mergeBase } from '../platform/merge-base.js';
import type { Project } from '../platform/project.js';
import { snapshotGit, takeSnapshot } from '../platform/snapshot.js';
import { blobReader, type BlobReader } from './blobs.js';
import { diffTrees, isFile, listTree, treeOf, type TreeEntry } from './trees.js';

/** Paths are relative to the project's root, with forward slashes. Texts have LF line endings and no byte-order mark. */
export interface FileChange {
  path: string;
  /** Set when the file was renamed. */
  oldPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Undefined where the file is absent, binary or huge. */
  before(): string | undefined;
  after(): string | undefined;
}

/** What differs between a baseline and the present, and a way to read the files that do not. */
export interface ChangeSet {
  files: FileChange[];
  readBefore(path: string): string | undefined;
  readAfter(path: string): string | undefined;
  pathsAfter(): string[];
}

/** The work tree, with its uncommitted and untracked files, against the merge-base of `revision` and HEAD. */
export function changesSince(project: Project, revision: string): ChangeSet {
  requireGit(project);
  const git = snapshotGit(project);
  return changesBetween(git, treeOf(git, mergeBase(git, revision)), takeSnapshot(project, git).tree);
}

export function requireGit(project: Project): void {
  if (project.inGit) return;
  throw new CountersignError('usage', `${project.root} is not in a git repository, so it has no revision to compare.`);
}

/** `git` must be able to read both trees: use `snapshotGit` for those of snapshots. */
export function changesBetween(git: Git, beforeTree: string, afterTree: string): ChangeSet {
  const edits = diffTrees(git, beforeTree, afterTree, { renames: true });
  const blobs = edits.flatMap(({ from, to }) => [from, to].filter(isFile).map(({ id }) => id));
  const readBlob = blobReader(git, blobs);
  let pathsAfter: string[] | undefined;
  return {
    files: edits.map(({ from, to, ...paths }) => ({
      ...paths,
      status: paths.oldPath ? 'renamed' : !from ? 'added' : !to ? 'deleted' : 'modified',
      before: () => textOf(from, readBlob),
      after: () => textOf(to, readBlob),
    })),
    readBefore: treeReader(git, beforeTree),
    readAfter: treeReader(git, afterTree),
    pathsAfter: () => (pathsAfter ??= git.fields(['ls-tree', '-r', '-z', '--name-only', '--full-tree', afterTree])),
  };
}

function treeReader(git: Git, tree: string): (path: string) => string | undefined {
  let entries: Map<string, TreeEntry> | undefined;
  const readBlob = blobReader(git);
  return (path) => textOf((entries ??= listTree(git, tree)).get(path), readBlob);
}

function textOf(entry: TreeEntry | undefined, readBlob: BlobReader): string | undefined {
  return isFile(entry) ? readBlob(entry.id) : undefined;
}
