import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { isWithin, readTextIfPresent } from '../../../platform/files.js';
import type { ScratchCopy } from '../ecosystem.js';
import { filesOnDisk } from '../files.js';
import { Folder, unlessBroken } from '../folder.js';
import { isUnder } from '../layout.js';
import { isTaken, link } from '../links.js';
import { manifestOf, type Manifest } from './package-scripts.js';

const BUILT = ['dist', 'lib', 'build', 'out', 'types', 'esm', 'cjs'];

/** The other hidden entries of node_modules are caches, which a run would write to. */
const HIDDEN_BUT_NEEDED = /^\.(bin|pnpm|bun|store|prisma|yarn-state\.yml)$/;

/** Whether the package in this folder names dependencies, and nothing is installed there or above. */
export function awaitsInstall(folder: string): boolean {
  const manifest = readTextIfPresent(path.join(folder, 'package.json')) ?? '';
  return /"(dependencies|devDependencies)"\s*:\s*\{\s*"/.test(manifest) && !hasInstall(folder);
}

function hasInstall(folder: string): boolean {
  if (['node_modules', '.pnp.cjs'].some((name) => existsSync(path.join(folder, name)))) return true;
  return folder !== path.dirname(folder) && hasInstall(path.dirname(folder));
}

/** Gives the copy the real tree's packages, but its own workspace packages. */
export function mirrorInstalls(copy: ScratchCopy): Record<string, string> {
  for (const folder of copy.folders) {
    const modules = path.join(folder, 'node_modules');
    if (existsSync(path.join(copy.root, modules)) && !isTaken(path.join(copy.scratchRoot, modules))) {
      mirror(modules, copy);
    }
    movePlugAndPlayMap(folder, copy);
  }
  copyBuiltDependencies(copy);
  return {};
}

/** A workspace package is imported by its built files, which git ignores. A link would let a build write to the real ones. */
function copyBuiltDependencies({ check, folders, changed, root, scratchRoot }: ScratchCopy): void {
  const sources = new Folder(filesOnDisk(scratchRoot));
  const manifestAt = (folder: string): Manifest | undefined => unlessBroken(() => [manifestOf(sources.at(folder))])[0];
  const folderOf = new Map(folders.map((folder) => [manifestAt(folder)?.name, folder]));
  const needed = new Set([check.folder]);
  for (const folder of needed) {
    const { dependencies, devDependencies, peerDependencies } = manifestAt(folder) ?? {};
    for (const name of Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies }))
      needed.add(folderOf.get(name) ?? folder);
    if (folder === check.folder || changed.some((file) => isUnder(folder, file))) continue;
    for (const output of BUILT) {
      const [from, to] = [path.join(root, folder, output), path.join(scratchRoot, folder, output)];
      if (existsSync(from) && !isTaken(to)) cpSync(from, to, { dereference: true, recursive: true });
    }
  }
}

/** A real folder of links, one for each package, so that what a run adds to node_modules stays in the copy. */
function mirror(folder: string, copy: ScratchCopy): void {
  mkdirSync(path.join(copy.scratchRoot, folder));
  for (const entry of readdirSync(path.join(copy.root, folder), { withFileTypes: true })) {
    if (entry.name.startsWith('.') && !HIDDEN_BUT_NEEDED.test(entry.name)) continue;
    const name = path.join(folder, entry.name);
    const [real, mirrored] = [path.join(copy.root, name), path.join(copy.scratchRoot, name)];
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) mirror(name, copy);
    else if (!entry.isSymbolicLink()) link(real, mirrored);
    else if (existsSync(real)) link(inCopyIfOwn(realpathSync.native(real), copy), mirrored);
    else symlinkSync(readlinkSync(real), mirrored);
  }
}

function inCopyIfOwn(target: string, { root, scratchRoot }: ScratchCopy): string {
  const relative = path.relative(root, target);
  const isOwn = isWithin(root, target) && !relative.split(path.sep).includes('node_modules');
  return isOwn ? path.join(scratchRoot, relative) : target;
}

/** Yarn's map names its global cache by relative paths, which lead nowhere from another folder. */
function movePlugAndPlayMap(folder: string, { root, scratchRoot }: ScratchCopy): void {
  const [from, to] = [path.join(root, folder), path.join(scratchRoot, folder)];
  const map = readTextIfPresent(path.join(from, '.pnp.cjs'));
  if (map === undefined || isTaken(path.join(to, '.pnp.cjs'))) return;
  const moved = map.replace(/(?<="packageLocation": ")\.\.\/[^"]+/g, (location) => {
    return `${path.relative(to, path.join(from, location)).replaceAll(path.sep, '/')}/`;
  });
  writeFileSync(path.join(to, '.pnp.cjs'), moved);
}
