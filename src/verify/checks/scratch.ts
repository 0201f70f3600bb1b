import { cpSync, existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import type { Sandbox } from '../../platform/sandbox.js';
import type { Check } from './check.js';
import { ECOSYSTEMS } from './ecosystems/index.js';
import { filesOnDisk } from './files.js';
import { Folder } from './folder.js';
import { isTaken, link } from './links.js';
import { invocationIn } from './runners.js';

/**
 * Readies a copy of the sources, which the caller has written, for a run of the check: dependencies come from the real
 * tree without a network, and the project's own code from the copy. Pass `env` and `scratchRoot` on to `runCheck`.
 */
export async function prepareScratch(
  check: Check,
  root: string,
  scratchRoot: string,
  { sandbox, changed = [] }: { sandbox?: Sandbox; changed?: readonly string[] } = {},
): Promise<{ check: Check; env: Record<string, string> }> {
  const roots = { root: realpathSync.native(root), scratchRoot: realpathSync.native(scratchRoot) };
  if (roots.root === roots.scratchRoot) throw new CountersignError('usage', `${root} cannot be its own scratch copy.`);
  const sources = new Folder(filesOnDisk(roots.scratchRoot));
  const env: Record<string, string> = {};
  // Every ecosystem has its turn, because a script or a Makefile may start any of them.
  for (const { manifests, scratch: needs } of ECOSYSTEMS) {
    if (!needs) continue;
    const projects = [sources.at(check.folder), ...sources.projects(manifests)];
    const all = new Set(projects.flatMap((project) => project.upwards().map((folder) => folder.path)));
    const folders = [...all].filter((folder) => isRealFolder(path.join(roots.scratchRoot, folder)));
    const supply = (names: readonly string[] | undefined, how: (from: string, to: string) => void): void => {
      for (const name of folders.flatMap((folder) => (names ?? []).map((each) => path.join(folder, each)))) {
        const [from, to] = [path.join(roots.root, name), path.join(roots.scratchRoot, name)];
        if (existsSync(from) && !isTaken(to)) how(from, to);
      }
    };
    supply(needs.link, link);
    supply(needs.copy, (from, to) => cpSync(from, to, { dereference: true, recursive: true }));
    Object.assign(env, await needs.prepare?.({ ...roots, check, folders, changed, sandbox }));
  }
  const offline = invocationIn(check.command)?.runner.offlineFlag;
  return { check: offline ? { ...check, command: `${check.command} ${offline}` } : check, env };
}

/** Writing through a symbolic link could change the real tree. */
function isRealFolder(folder: string): boolean {
  return existsSync(folder) && realpathSync.native(folder) === folder;
}
