import { readdirSync } from 'node:fs';
import path from 'node:path';
import { textMatcher } from '../../shell/patterns.js';
import { reachable } from '../world/disk.js';
import { isToolFolder } from '../world/names.js';
import type { Simulation } from '../world/simulation.js';

const MAX_ENTRIES = 60_000;

/**
 * Visits a path and all that is under it, but for the inside of folders that only tools fill. `visit` returns false to
 * leave a folder unopened. The result is false when there was too much to see.
 */
export function walkFolder(
  { disk, context }: Simulation,
  top: string,
  visit: (file: string, depth: number, isFolder: boolean) => boolean,
): boolean {
  const waiting =
    disk.kindOf(top) === 'missing' ? [] : [{ file: top, depth: 0, isFolder: disk.kindOf(top) === 'folder' }];
  for (const { file, depth, isFolder } of waiting) {
    if (!visit(file, depth, isFolder) || !isFolder) continue;
    if (waiting.length > MAX_ENTRIES || Date.now() > (context.deadline ?? Infinity)) return false;
    if (depth > 0 && (isToolFolder(path.basename(file)) || file.endsWith('/.git/objects'))) continue;
    // One call gives the kinds of all the real entries. Only those that the action made need a look of their own.
    const real = new Map(
      reachable(() => readdirSync(file, { withFileTypes: true }))?.map((entry) => [entry.name, entry.isDirectory()]),
    );
    for (const name of disk.list(file)) {
      const child = path.join(file, name);
      waiting.push({ file: child, depth: depth + 1, isFolder: real.get(name) ?? disk.kindOf(child) === 'folder' });
    }
  }
  return true;
}

/** Whether any of the patterns of `--exclude` covers a relative path. */
export function excluder({ holes }: Simulation, patterns: readonly string[]): (relative: string) => boolean {
  const matchers = patterns.map((pattern) => textMatcher(holes.show(pattern).replace(/^\.?\/|\/$/g, '')));
  return (relative) => matchers.some((matches) => matches(relative) || matches(path.basename(relative)));
}
