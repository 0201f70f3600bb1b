import { existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../core/digest.js';
import { ifPresent } from '../platform/files.js';
import { Git } from '../platform/git.js';
import type { Project } from '../platform/project.js';
import { snapshotGit, takeSnapshot, type Snapshot } from '../platform/snapshot.js';
import { filesOnDisk } from './checks/files.js';

/** What a snapshot's tree does not show of the repositories inside the project. */
export interface Nested {
  submodules: string[];
  /** Their uncommitted files, from the project's root. */
  edited: string[];
  /** The snapshot's digest, extended so that a change inside them changes it too. */
  digest: string;
}

export function lookInsideNested(git: Git, snapshot: Snapshot): Nested {
  const submodules = submodulesOf(git);
  const folders = [...submodules, ...snapshot.skipped.filter((file) => file.endsWith('/'))];
  const states = folders.map((folder) => {
    const inner = new Git(path.join(git.folder, folder));
    const status = inner.ask(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']) ?? '';
    const files = status.split('\0').filter(Boolean);
    return { head: inner.commitOf('HEAD'), edited: files.map((entry) => path.posix.join(folder, entry.slice(3))) };
  });
  const edited = states.flatMap((state) => state.edited);
  const whole = [snapshot.digest, states, stampsOf(git.folder, edited)];
  return { submodules, edited, digest: folders.length === 0 ? snapshot.digest : digest(whole) };
}

/** The digest of the project as it is now. */
export function presentDigest(project: Project): string {
  if (!project.inGit) return digestOnDisk(project.root);
  const git = snapshotGit(project);
  return lookInsideNested(git, takeSnapshot(project, git)).digest;
}

/** Outside git, sizes and times stand in for content. */
export function digestOnDisk(root: string): string {
  return digest(stampsOf(root, filesOnDisk(root).paths()));
}

/** Only those that are checked out. */
function submodulesOf(git: Git): string[] {
  if (!existsSync(path.join(git.folder, '.gitmodules'))) return [];
  const settings = git.ask(['config', '-z', '--file', '.gitmodules', '--get-regexp', String.raw`\.path$`]) ?? '';
  const folders = settings.split('\0').flatMap((setting) => setting.split('\n')[1] ?? []);
  return folders.filter((folder) => existsSync(path.join(git.folder, folder, '.git')));
}

function stampsOf(root: string, files: readonly string[]): string[] {
  return files.map((file) => {
    const stats = ifPresent(() => lstatSync(path.join(root, file)));
    return `${file} ${stats?.size} ${stats?.ctimeMs}`;
  });
}
