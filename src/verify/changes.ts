import { CountersignError } from '../core/errors.js';
import type { Git } from '../platform/git.js';
import type { Project } from '../platform/project.js';
import { snapshotGit, snapshotOfCommit, takeSnapshot, type Snapshot } from '../platform/snapshot.js';
import { blobReader } from './blobs.js';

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

/** The files of a git tree, read on demand. */
export interface TreeFiles {
  paths(): string[];
  read(path: string): string | undefined;
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** The work tree, with its uncommitted and untracked files, against the merge-base of `revision` and HEAD. */
export function changesSince(project: Project, revision: string): ChangeSet {
  requireGit(project);
  const git = snapshotGit(project);
  return changesBetween(git, baselineAt(git, revision).tree, takeSnapshot(project, git).tree);
}

export function requireGit(project: Project): void {
  if (project.inGit) return;
  throw new CountersignError('usage', `${project.root} is not in a git repository, so it has no revision to compare.`);
}

/** The merge-base of `revision` and HEAD. Before the first commit, `HEAD` stands for an empty tree. */
export function baselineAt(git: Git, revision: string): Snapshot {
  const commit = git.commitOf(revision);
  if (!commit && revision === 'HEAD') {
    const tree = git.text(['mktree'], { input: '' });
    return { takenAt: new Date(0).toISOString(), head: null, branch: null, tree, skipped: [], digest: tree };
  }
  const base = commit && git.ask(['merge-base', commit, 'HEAD']);
  if (base) return snapshotOfCommit(git, base);
  const fault = commit ? `"${revision}" has no commit in common with HEAD` : `There is no revision "${revision}" here`;
  const cure =
    git.ask(['rev-parse', '--is-shallow-repository']) === 'true'
      ? 'This is a shallow clone: run `git fetch --unshallow`, or set `fetch-depth: 0` on the checkout step in CI.'
      : 'Name a branch, tag or commit of this history, and run `git fetch` first if it is on a remote.';
  throw new CountersignError('bad-input', `${fault}. ${cure}`);
}

/** `git` must be able to read both trees: use `snapshotGit` for those of snapshots. */
export function changesBetween(git: Git, beforeTree: string, afterTree: string): ChangeSet {
  const entries = beforeTree === afterTree ? [] : diffTrees(git, beforeTree, afterTree);
  const readBlob = blobReader(
    git,
    entries.flatMap(({ blobs }) => blobs).filter((id) => id !== undefined),
  );
  const read = (id: string | undefined): string | undefined => (id === undefined ? undefined : readBlob(id));
  const before = filesOfTree(git, beforeTree);
  const after = filesOfTree(git, afterTree);
  return {
    files: entries.map(({ blobs, ...entry }) => ({
      ...entry,
      before: () => read(blobs[0]),
      after: () => read(blobs[1]),
    })),
    readBefore: (path) => before.read(path),
    readAfter: (path) => after.read(path),
    pathsAfter: () => after.paths(),
  };
}

export function filesOfTree(git: Git, tree: string): TreeFiles {
  let listing: Map<string, string | undefined> | undefined;
  const blobs = (): Map<string, string | undefined> => (listing ??= listTree(git, tree));
  const readBlob = blobReader(git);
  return {
    paths: () => [...blobs().keys()],
    read(path) {
      const id = blobs().get(path);
      return id === undefined ? undefined : readBlob(id);
    },
  };
}

type Entry = Pick<FileChange, 'path' | 'oldPath' | 'status'> & { blobs: [string | undefined, string | undefined] };

function diffTrees(git: Git, beforeTree: string, afterTree: string): Entry[] {
  const fields = git.fields(['diff-tree', '-r', '-z', '--find-renames', beforeTree, afterTree]);
  const entries: Entry[] = [];
  for (let index = 0; index < fields.length;) {
    const next = (): string => fields[index++] ?? '';
    const [oldMode, newMode, oldId, newId, letter = ''] = next().slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const renamed = status === 'renamed' ? { oldPath: next() } : {};
    entries.push({ ...renamed, path: next(), status, blobs: [fileBlob(oldMode, oldId), fileBlob(newMode, newId)] });
  }
  return entries;
}

function listTree(git: Git, tree: string): Map<string, string | undefined> {
  return new Map(
    git.fields(['ls-tree', '-r', '-z', '--full-tree', tree]).map((entry) => {
      const tab = entry.indexOf('\t');
      const [mode, , id] = entry.slice(0, tab).split(' ');
      return [entry.slice(tab + 1), fileBlob(mode, id)];
    }),
  );
}

/** Symbolic links and submodules have no text. */
function fileBlob(mode: string | undefined, id: string | undefined): string | undefined {
  return mode?.startsWith('100') ? id : undefined;
}
