import { randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { succeeds } from '../core/errors.js';
import { ifPresent, makePrivateFolder } from './files.js';
import { Git } from './git.js';
import type { Project } from './project.js';

/** The work tree at one moment, with its uncommitted and untracked files but not its ignored ones. */
export interface Snapshot {
  takenAt: string;
  /** Null before the first commit. */
  head: string | null;
  /** Null when the head is detached. */
  branch: string | null;
  /** A git tree. Read it through `snapshotGit`. */
  tree: string;
  /** Changed paths that `tree` does not reflect: past the size limits, unreadable, or a repository of their own. */
  skipped: string[];
  /** Equal for equal content, whatever is committed or staged. */
  digest: string;
}

const MAX_FILE_BYTES = 10 * 2 ** 20;
const MAX_TOTAL_BYTES = 200 * 2 ** 20;
const MAX_FILES = 10_000;

/** Git that reads the repository's objects and the snapshots' own, and writes only into the state folder. */
export function snapshotGit(project: Project): Git {
  const objects = new Git(project.root).text(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
  const env = {
    GIT_OBJECT_DIRECTORY: makePrivateFolder(path.join(project.state, 'objects')),
    // Quoted, because the variable is a list and a path may hold its separator.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
  };
  return new Git(project.root, { env });
}

/** Leaves the user's index, refs, stash, objects and files as they are. */
export function takeSnapshot(project: Project, git: Git = snapshotGit(project)): Snapshot {
  const takenAt = new Date().toISOString();
  const { head, branch, changed } = readStatus(git);
  const { kept, skipped } = withinLimits(project.root, [...changed, ...hiddenFromStatus(git)]);
  const tree = head && kept.length === 0 ? git.text(['rev-parse', `${head}^{tree}`]) : writeTree(project, git, kept);
  const digest = skipped.size === 0 ? tree : sha256(JSON.stringify([tree, ...skipped]));
  return { takenAt, head, branch, tree, skipped: [...skipped.keys()], digest };
}

/** A commit, in the shape of a snapshot. */
export function snapshotOfCommit(git: Git, commit: string): Snapshot {
  const [tree = '', takenAt = ''] = git.text(['log', '-1', '--format=%T %cI', commit, '--']).split(' ');
  return { takenAt, head: commit, branch: null, tree, skipped: [], digest: tree };
}

function readStatus(git: Git): Pick<Snapshot, 'head' | 'branch'> & { changed: string[] } {
  const flags = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'];
  const entries = git.fields(['status', ...flags]);
  const header = (name: string, absent: string): string | null => {
    const value = entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value === undefined || value === absent ? null : value;
  };
  const fieldsBeforePath: Record<string, number> = { '1': 8, u: 10, '?': 1 };
  const changed = entries.flatMap((entry) => {
    const skip = fieldsBeforePath[entry.charAt(0)];
    return skip === undefined ? [] : entry.split(' ').slice(skip).join(' ');
  });
  return { head: header('oid', '(initial)'), branch: header('head', '(detached)'), changed };
}

/** Files marked assume-unchanged or skip-worktree, whose edits `git status` does not show. */
function hiddenFromStatus(git: Git): string[] {
  const marked = git
    .bytes(['ls-files', '-v', '-z'])
    .toString()
    .matchAll(/(?:^|\0)[a-zS] ([^\0]+)/g);
  return [...marked].flatMap(([, file = '']) => (ifPresent(() => lstatSync(path.join(git.folder, file))) ? file : []));
}

/** A skipped path maps to its size and time, so that a change to it still changes the digest. */
function withinLimits(root: string, files: string[]): { kept: string[]; skipped: Map<string, string> } {
  const kept: string[] = [];
  const skipped = new Map<string, string>();
  let total = 0;
  for (const file of new Set(files)) {
    const absolute = path.join(root, file);
    const stats = ifPresent(() => lstatSync(absolute));
    const size = stats?.size ?? 0;
    const fits = size <= MAX_FILE_BYTES && total + size <= MAX_TOTAL_BYTES && kept.length < MAX_FILES;
    if (stats && (!fits || file.endsWith('/') || (stats.isFile() && !isReadable(absolute)))) {
      skipped.set(file, `${size} ${stats.mtimeMs}`);
    } else {
      kept.push(file);
      total += size;
    }
  }
  return { kept, skipped };
}

function writeTree(project: Project, git: Git, files: string[]): string {
  const index = path.join(project.state, `index-${randomUUID()}`);
  const env = { GIT_INDEX_FILE: index };
  try {
    copyIndex(git.text(['rev-parse', '--path-format=absolute', '--git-path', 'index']), index);
    const input = files.map((file) => `${file}\0`).join('');
    // Dropping the entries first clears their marks and conflicts, and lets a file become a folder.
    git.bytes(['update-index', '--force-remove', '-z', '--stdin'], { env, input });
    const present = files.filter((file) => isIndexable(path.join(project.root, file)));
    git.bytes(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      env,
      input: present.map((file) => `${file}\0`).join(''),
    });
    return git.text(['write-tree'], { env });
  } finally {
    rmSync(index, { force: true });
  }
}

/** Git trusts an entry's cached state only if the index is newer, so the copy keeps the original's time. */
function copyIndex(from: string, to: string): void {
  const stats = ifPresent(() => statSync(from));
  if (!stats) return;
  copyFileSync(from, to);
  utimesSync(to, stats.atime, stats.mtime);
}

function isIndexable(file: string): boolean {
  const stats = ifPresent(() => lstatSync(file));
  if (!stats || ifPresent(() => realpathSync.native(path.dirname(file))) !== path.dirname(file)) return false;
  return stats.isFile() || stats.isSymbolicLink() || existsSync(path.join(file, '.git'));
}

function isReadable(file: string): boolean {
  return succeeds(() => accessSync(file, constants.R_OK));
}
