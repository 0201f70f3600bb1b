import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Git } from '../platform/git.js';
import { snapshotOfCommit } from '../platform/snapshot.js';

/** What a tree holds at one path. */
export interface TreeEntry {
  mode: string;
  id: string;
}

/** One path that differs between two trees. A side is undefined where the path is absent. */
export interface TreeEdit {
  path: string;
  /** Set for a rename. */
  oldPath?: string;
  from: TreeEntry | undefined;
  to: TreeEntry | undefined;
}

export function listTree(git: Git, tree: string): Map<string, TreeEntry> {
  return new Map(
    git.fields(['ls-tree', '-r', '-z', '--full-tree', tree]).map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', , id = ''] = line.slice(0, tab).split(' ');
      return [line.slice(tab + 1), { mode, id }];
    }),
  );
}

export function diffTrees(git: Git, from: string, to: string, options: { renames?: boolean } = {}): TreeEdit[] {
  if (from === to) return [];
  const fields = git.fields(['diff-tree', '-r', '-z', options.renames ? '--find-renames' : '--no-renames', from, to]);
  const edits: TreeEdit[] = [];
  for (let index = 0; index < fields.length;) {
    const next = (): string => fields[index++] ?? '';
    const [oldMode, newMode, oldId, newId, status] = next().slice(1).split(' ');
    const renamed = status?.startsWith('R') ? { oldPath: next() } : {};
    edits.push({ ...renamed, path: next(), from: entryOf(oldMode, oldId), to: entryOf(newMode, newId) });
  }
  return edits;
}

export function emptyTree(git: Git): string {
  return git.text(['mktree'], { input: '' });
}

/** With no commit, an empty tree. */
export function treeOf(git: Git, commit: string | undefined): string {
  return commit === undefined ? emptyTree(git) : snapshotOfCommit(git, commit).tree;
}

/** A new tree: `tree` with these paths replaced, or removed where the entry is undefined. */
export function treeWith(git: Git, tree: string, entries: ReadonlyMap<string, TreeEntry | undefined>): string {
  const removed = `0 ${'0'.repeat(tree.length)}`;
  const lines = [...entries].map(([file, entry]) => `${entry ? `${entry.mode} ${entry.id}` : removed}\t${file}\0`);
  return withIndexOf(git, tree, (env) => {
    git.bytes(['update-index', '--replace', '-z', '--index-info'], { env, input: lines.join('') });
    return git.text(['write-tree'], { env });
  });
}

/** Writes the tree's files into an empty folder. */
export function extractTree(git: Git, tree: string, folder: string): void {
  withIndexOf(git, tree, (env) => git.bytes(['checkout-index', '--all', `--prefix=${folder}/`], { env }));
}

/** Symbolic links and submodules have no text. */
export function isFile(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry?.mode.startsWith('100') ?? false;
}

function entryOf(mode: string = '', id: string = ''): TreeEntry | undefined {
  return Number(mode) === 0 ? undefined : { mode, id };
}

function withIndexOf<T>(git: Git, tree: string, work: (env: Record<string, string>) => T): T {
  const env = { GIT_INDEX_FILE: path.join(tmpdir(), `countersign-index-${randomUUID()}`) };
  try {
    git.bytes(['read-tree', '--no-sparse-checkout', tree], { env });
    return work(env);
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}
