import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Git } from '../platform/git.js';

/** One version of one file, to be judged for what it adds. */
export interface Change {
  /** From the top of the work tree. */
  file: string;
  /** Absent when the content is in the work tree. */
  blob?: string;
  commit?: string;
  /** The versions that it follows: none for a new file, and several in a merge. */
  before: { file: string; blob: string }[];
}

/** What a `git add` or `git commit -a` takes from the work tree. */
export interface Staging {
  /** Absolute, or from the top of the work tree. None means everything. */
  pathspecs: readonly string[];
  /** The furthest that it reaches: `tracked` for `-u` and `commit -a`, `untracked` for `add`, `ignored` for `add -f`. */
  reach: 'tracked' | 'untracked' | 'ignored';
}

const RAW = ['--raw', '-z', '--no-abbrev', '--find-renames', '--diff-filter=du'];
const NO_BLOB = /^0+$/;
const SUBMODULE_MODE = '160000';

/** Every file that git tracks or would add. */
export function wholeTree(git: Git): Change[] {
  return [...new Set(git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']))].map(newFile);
}

/** The same for a folder outside git. An empty repository elsewhere lets git apply the .gitignore files. */
export function wholeFolder(folder: string): Change[] {
  const repository = mkdtempSync(path.join(os.tmpdir(), 'countersign-'));
  try {
    new Git(repository).bytes(['init', '--quiet', '--bare']);
    const git = new Git(folder, { env: { GIT_DIR: repository, GIT_WORK_TREE: folder } });
    const entries = git.fields(['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']);
    // Git lists a repository of its own as one entry, with a closing slash.
    return entries.flatMap((entry) =>
      entry.endsWith('/')
        ? wholeTree(new Git(path.join(folder, entry))).map(({ file }) => newFile(entry + file))
        : newFile(entry),
    );
  } finally {
    rmSync(repository, { recursive: true, force: true });
  }
}

/** What the next commit would change, once `stagings` have been laid over the index. */
export function pendingChanges(git: Git, stagings: readonly Staging[]): Change[] {
  const head = git.commitOf('HEAD') ?? git.text(['hash-object', '-t', 'tree', '--stdin'], { input: '' });
  const changes = changesSince(git, head, stagings);
  const merged = git.commitOf('MERGE_HEAD');
  if (!merged) return [...changes.values()];
  // What the other branch already holds is not this commit's doing.
  return [...changesSince(git, merged, stagings).values()].flatMap(({ file, before }) => {
    const change = changes.get(file);
    return change ? { ...change, before: [...change.before, ...before] } : [];
  });
}

function changesSince(git: Git, base: string, stagings: readonly Staging[]): Map<string, Change> {
  const staged = parseRaw(git.fields(['diff-index', '--cached', '--ita-invisible-in-index', ...RAW, base, '--']));
  const changes = new Map(staged.map((change) => [change.file, change]));
  const stored = new Set(staged.map(({ blob }) => blob));
  // To look for renames, git hashes files in the work tree, and then names blobs that it has not stored.
  const inWorkTree = (change: Change): Change => (stored.has(change.blob) ? change : { ...change, blob: undefined });
  for (const { pathspecs, reach } of stagings) {
    const list = (...flags: string[]): string[] => git.fields(['ls-files', '-z', ...flags, '--', ...pathspecs]);
    if (changes.size > 0) for (const replaced of list('--cached')) changes.delete(replaced);
    const edited = parseRaw(git.fields(['diff-index', ...RAW, base, '--', ...pathspecs]));
    const added = reach === 'tracked' ? [] : list('--others', ...(reach === 'ignored' ? [] : ['--exclude-standard']));
    for (const change of [...edited.map(inWorkTree), ...added.map(newFile)]) changes.set(change.file, change);
  }
  return changes;
}

/** What each commit changes, newest first. A merge counts only for what none of its parents has. */
export function committedChanges(git: Git, commits: readonly string[]): Change[] {
  if (commits.length === 0) return [];
  const input = commits.map((commit) => `${commit}\n`).join('');
  return parseRaw(git.fields(['diff-tree', '--stdin', '-r', '--root', '-c', ...RAW], { input }));
}

/** Newest first. `revisions` are as for `git rev-list`. */
export function commitsIn(git: Git, revisions: readonly string[]): string[] {
  return git
    .text(['rev-list', ...revisions, '--'])
    .split('\n')
    .filter(Boolean);
}

function newFile(file: string): Change {
  return { file, before: [] };
}

/** Git's raw format: a colon for each parent, the modes, the blobs and a status; then the path, or two for a rename. */
function parseRaw(fields: readonly string[]): Change[] {
  const changes: Change[] = [];
  let commit: string | undefined;
  let next = 0;
  while (next < fields.length) {
    const header = fields[next++] ?? '';
    const parents = header.lastIndexOf(':') + 1;
    if (parents === 0) {
      commit = header;
      continue;
    }
    const words = header.slice(parents).split(' ');
    const source = fields[next++] ?? '';
    const file = parents === 1 && words.at(-1)?.startsWith('R') ? (fields[next++] ?? '') : source;
    const blobs = words.slice(parents + 1, -1).map((blob) => (NO_BLOB.test(blob) ? undefined : blob));
    const blob = blobs.pop();
    const before = blobs.flatMap((earlier) => (earlier ? { file: source, blob: earlier } : []));
    const isDeleted = NO_BLOB.test(words[parents] ?? '');
    if (!isDeleted && words[parents] !== SUBMODULE_MODE) changes.push({ file, blob, commit, before });
  }
  return changes;
}
