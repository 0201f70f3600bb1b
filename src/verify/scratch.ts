import { lstatSync, mkdirSync, mkdtempSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ifPresent, isWithin, listFolder } from '../platform/files.js';
import type { Git } from '../platform/git.js';
import { whenWeEnd } from '../platform/process.js';
import { extractTree, listTree } from './trees.js';

const PREFIX = 'countersign-scratch-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const SYMBOLIC_LINK = '120000';

/** Writes a tree's files to a private folder, for as long as `use` runs. */
export async function inScratchCopy<T>(git: Git, tree: string, use: (root: string) => Promise<T>): Promise<T> {
  removeAbandoned();
  const holder = realpathSync.native(mkdtempSync(path.join(tmpdir(), PREFIX)));
  const stopWatching = whenWeEnd(() => remove(holder));
  try {
    // Some tools take the project's name from its folder.
    const root = path.join(holder, path.basename(git.folder) || 'project');
    mkdirSync(root);
    extractTree(git, tree, root);
    redirectLinks(git, tree, root);
    return await use(root);
  } finally {
    stopWatching();
    remove(holder);
  }
}

/** A link into the real tree would let a run read the new source, or write there. */
function redirectLinks(git: Git, tree: string, root: string): void {
  for (const [name, { mode }] of listTree(git, tree)) {
    const file = path.join(root, name);
    if (mode !== SYMBOLIC_LINK || !ifPresent(() => lstatSync(file))?.isSymbolicLink()) continue;
    const written = path.resolve(path.dirname(file), readlinkSync(file));
    const target = [written, resolved(written)].find((each) => isWithin(git.folder, each));
    if (target === undefined || isWithin(root, written)) continue;
    rmSync(file);
    symlinkSync(path.join(root, path.relative(git.folder, target)), file);
  }
}

function resolved(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}

/** What a killed process could not remove. */
function removeAbandoned(): void {
  for (const name of listFolder(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const folder = path.join(tmpdir(), name);
    const modified = ifPresent(() => lstatSync(folder).mtimeMs);
    if (modified !== undefined && Date.now() - modified > ABANDONED_AFTER_MS) remove(folder);
  }
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A leftover folder changes no verdict, and a later run tries again.
  }
}
