import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import {
  ifPresent,
  listFolder,
  makePrivateFolder,
  readText,
  readTextIfPresent,
  writeAtomically,
} from '../platform/files.js';
import { launcherFile } from '../platform/launcher.js';
import { PACKAGE_ROOT } from '../platform/package.js';
import { stateFolder } from '../platform/state.js';
import { isSameLauncher, launcherText, withPathsOf } from './launcher-text.js';

/**
 * Copies this build into the state folder, and points the launcher at it. The place that it came from may not last:
 * a package runner's cache is emptied, and global packages vanish with the Node version that holds them.
 */
export function installRuntime(): void {
  const folder = runtimeFolder();
  const previous = readTextIfPresent(launcherFile()) ?? '';
  if (!isWhole(folder)) {
    const draft = mkdtempSync(path.join(makePrivateFolder(path.dirname(folder)), 'draft-'));
    for (const file of runtimeFiles(PACKAGE_ROOT)) cpSync(path.join(PACKAGE_ROOT, file), path.join(draft, file));
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  }
  writeAtomically(launcherFile(), launcherText(folder), 0o700);
  // The copy that was in use until now stays, since a running hook may still load parts of it.
  for (const name of listFolder(path.dirname(folder))) {
    const isOld = name !== path.basename(folder) && !name.startsWith('draft-') && !previous.includes(name);
    if (isOld) rmSync(path.join(path.dirname(folder), name), { recursive: true, force: true });
  }
}

type RuntimeStatus = 'current' | 'other-build' | 'damaged' | 'missing';

export const RUNTIME_FAULTS: Partial<Record<RuntimeStatus, string>> = {
  damaged: "The hooks' copy of Countersign, or its launcher, is damaged. Run: countersign init",
  missing: 'The launcher that hooks name does not exist. Run: countersign init',
};

export function runtimeStatus(): RuntimeStatus {
  const launcher = readTextIfPresent(launcherFile());
  if (launcher === undefined) return 'missing';
  const copy = copyInUse(launcher);
  if (copy === undefined || !isWhole(copy) || !canRun(launcherFile())) return 'damaged';
  if (copy !== runtimeFolder()) return 'other-build';
  return isSameLauncher(launcher, launcherText(copy)) ? 'current' : 'damaged';
}

/** Puts the user's launcher and copy, whatever their condition, in place of the fresh ones in another state folder. */
export function replicateRuntime(state: string): void {
  const twin = path.join(state, path.relative(stateFolder(), launcherFile()));
  const [freshCopy = ''] = listFolder(path.join(state, 'runtime'));
  const launcher = readTextIfPresent(launcherFile());
  rmSync(path.join(state, 'runtime'), { recursive: true });
  if (launcher === undefined) return rmSync(twin);
  const copy = copyInUse(launcher);
  if (copy) cpSync(copy, path.join(state, 'runtime', freshCopy), { recursive: true });
  writeAtomically(twin, withPathsOf(readText(twin), launcher), statSync(launcherFile()).mode & 0o700);
}

function copyInUse(launcher: string): string | undefined {
  const name = listFolder(path.join(stateFolder(), 'runtime')).find((candidate) => launcher.includes(candidate));
  return name && path.join(stateFolder(), 'runtime', name);
}

function canRun(file: string): boolean {
  return process.platform === 'win32' || (statSync(file).mode & 0o100) !== 0;
}

function runtimeFolder(): string {
  return path.join(stateFolder(), 'runtime', fingerprint(PACKAGE_ROOT));
}

function isWhole(folder: string): boolean {
  return existsSync(folder) && ifPresent(() => fingerprint(folder)) === path.basename(folder);
}

/** All that the command needs. The library's modules and types stay behind. */
function runtimeFiles(root: string): string[] {
  const built = readdirSync(path.join(root, 'dist'), { recursive: true, encoding: 'utf8' }).map((name) =>
    path.join('dist', name),
  );
  return [
    'package.json',
    ...built.filter((file) => !/\.(js|d\.ts)$/.test(file) && statSync(path.join(root, file)).isFile()).sort(),
  ];
}

function fingerprint(root: string): string {
  const hash = createHash('sha256');
  for (const file of runtimeFiles(root)) hash.update(file).update(readFileSync(path.join(root, file)));
  return hash.digest('hex').slice(0, 16);
}
