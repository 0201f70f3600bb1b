import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import type { Call } from '../../shell/machine.js';
import { textMatcher } from '../../shell/patterns.js';
import { locateOne } from '../world/locate.js';
import { isToolFolder } from '../world/names.js';
import type { Simulation } from '../world/simulation.js';
import { walkFolder } from '../world/walk.js';
import { parseManifest } from './manifests.js';

/** How far `**` is followed. */
const MAX_DEPTH = 4;

/** The folders of the workspace's packages that `selectors` name, by name or by path. None select them all. */
export function selectPackages(simulation: Simulation, call: Call, selectors: readonly string[]): string[] {
  const start = locateOne(simulation, '.', call);
  if (start === undefined) return [];
  const wanted = selectors.map((selector) => simulation.holes.show(selector)).filter((each) => !each.startsWith('!'));
  // What a package depends on, what has changed and what a variable holds may be any of them.
  const takesAll = wanted.length === 0 || wanted.some((selector) => /\.\.\.|[[$]/.test(selector));
  return membersAround(simulation, start).filter((folder) => {
    const name = String(parseManifest(simulation.disk.text(path.join(folder, 'package.json'))).name);
    const selects = (selector: string): boolean => {
      const place = path.resolve(start, selector.replace(/^\{(.*)\}$/, '$1'));
      const unscoped = name.replace(/^@[^/]+\//, '');
      return [name, unscoped].some(textMatcher(selector)) || isWithin(place, folder) || textMatcher(place)(folder);
    };
    return takesAll || wanted.some(selects);
  });
}

/** With no workspace declared above it, a folder is its own only member. */
function membersAround(simulation: Simulation, start: string): string[] {
  for (let root = start; root !== path.dirname(root); root = path.dirname(root)) {
    const globs = declaredIn(simulation, root);
    if (globs.length > 0) return [...new Set(globs.flatMap((glob) => packagesAt(simulation, path.join(root, glob))))];
  }
  return [start];
}

function declaredIn({ disk }: Simulation, root: string): string[] {
  const { workspaces } = parseManifest(disk.text(path.join(root, 'package.json')));
  const inManifest = Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? []);
  // The value of `packages:` runs to the next line that starts a key.
  const block = /^packages:([^]*?)(?=^\w|$(?![^]))/m.exec(disk.text(path.join(root, 'pnpm-workspace.yaml')) ?? '')?.[1];
  const inPnpm =
    block
      ?.replace(/#.*|^\s*- /gm, '')
      .split(/[\r\n,[\]]/)
      .map((item) => item.trim().replace(/^['"]|['"]$/g, '')) ?? [];
  return [...inManifest, ...inPnpm].filter((glob) => typeof glob === 'string' && /^[^!]/.test(glob));
}

function packagesAt(simulation: Simulation, glob: string): string[] {
  const top = glob.replace(/\/[^/]*\*.*|\/$/, '');
  const maxDepth = glob.includes('**') ? MAX_DEPTH : glob.slice(top.length).split('/').filter(Boolean).length;
  const matches = textMatcher(glob.replace(/\/$/, '').replace(/\*\*(?:\/\*)?/, '*'));
  const found: string[] = [];
  walkFolder(simulation, top, ({ file: folder, name, type, depth }) => {
    if (type !== 'folder' || isToolFolder(name)) return false;
    if (matches(folder) && simulation.disk.kindOf(path.join(folder, 'package.json')) === 'file') found.push(folder);
    return depth < maxDepth;
  });
  return found;
}
