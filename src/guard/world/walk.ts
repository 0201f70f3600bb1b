import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { isKnown, type Reach } from '../../shell/holes.js';
import { isPattern, nameMatcher, patternOf, textMatcher } from '../../shell/patterns.js';
import { inside, type Listed } from './disk.js';
import { isToolFolder } from './names.js';
import type { Simulation } from './simulation.js';

/** Something that a walk has come to. */
export interface Visited extends Listed {
  file: string;
  depth: number;
}

const MAX_ENTRIES = 200_000;

/** Up to this many names, reading folders is quicker than asking git which of them matter. */
export const FEW_FILES = 300;

/**
 * Visits a path and all that is under it, but for the inside of folders that only tools fill. `visit` returns false to
 * leave a folder unopened. The result is false when there was too much to see.
 */
export function walkFolder(
  simulation: Simulation,
  top: string,
  visit: (entry: Visited) => boolean,
  reach: Reach = 'all',
): boolean {
  const { disk, context } = simulation;
  const kind = disk.kindOf(top);
  if (kind === 'missing') return true;
  const start: Visited = { file: top, name: path.basename(top), type: kind === 'folder' ? kind : 'file', depth: 0 };
  const waiting = visit(start) && kind === 'folder' ? [start] : [];
  const list = listerFor(simulation, reach);
  let seen = 0;
  for (const folder of waiting) {
    if (seen > MAX_ENTRIES || Date.now() > (context.deadline ?? Infinity)) return false;
    for (const { name, type } of list(folder.file)) {
      const entry = { file: inside(folder.file, name), name, type, depth: folder.depth + 1 };
      seen++;
      if (visit(entry) && type === 'folder' && !isToolFolder(name) && !entry.file.endsWith('/.git/objects'))
        waiting.push(entry);
    }
  }
  return true;
}

/** The existing paths that match an absolute word. Any hole is a wildcard, and `**` takes any number of folders. */
export function* expandWildcards(simulation: Simulation, word: string, reach: Reach): Generator<string> {
  const { holes, disk } = simulation;
  const tooMany = (): Error => new CountersignError('too-large', `${holes.show(word)} matches too many files`);
  const parts = word.split('/').filter(Boolean);
  let seen = 0;
  /** The paths in a folder that one part of the word matches. */
  const stepFor = (part: string, isLast: boolean): ((folder: string) => string[]) => {
    if (isKnown(part))
      return (folder) => [path.join(folder, part)].filter((file) => !isLast || disk.kindOf(file) !== 'missing');
    const pattern = patternOf(holes, part);
    const takesDots = !isPattern(holes, part) || holes.within(part).some((hole) => hole.takesDots);
    const matches = takesDots ? textMatcher(pattern) : nameMatcher(pattern);
    if (pattern === '**' && isPattern(holes, part)) {
      // Past one more part, a committed link may lead to any file.
      const depthReach = parts.indexOf(part) >= parts.length - 2 ? reach : 'all';
      return (top) => {
        const found: string[] = [];
        const visit = ({ file, name, type, depth }: Visited): boolean => {
          if (depth > 0 && !matches(name)) return false;
          if (isLast ? depth > 0 : type === 'folder') found.push(file);
          return true;
        };
        if (!walkFolder(simulation, top, visit, depthReach)) throw tooMany();
        return found;
      };
    }
    const list = listerFor(simulation, isLast ? reach : 'all');
    return (folder) => {
      const entries = list(folder);
      if ((seen += entries.length) > MAX_ENTRIES) throw tooMany();
      return entries
        .filter(({ name, type }) => (isLast || type !== 'file') && matches(name))
        .map(({ name }) => inside(folder, name));
    };
  };
  let folders = ['/'];
  for (const part of parts.slice(0, -1)) folders = folders.flatMap(stepFor(part, false));
  const lastStep = stepFor(parts.at(-1) ?? '', true);
  for (const folder of folders) yield* lastStep(folder);
}

/** A long list of paths under `top`, without those that are safely committed. */
export function unsavedAmong(simulation: Simulation, top: string, files: readonly string[]): readonly string[] {
  if (files.length <= FEW_FILES) return files;
  const byFolder = new Map<string, ReadonlySet<string> | undefined>();
  return files.filter((file) => {
    const start = file.lastIndexOf('/') + 1;
    const folder = file.slice(0, start);
    if (!byFolder.has(folder)) byFolder.set(folder, unsavedIn(simulation, path.resolve(top, folder)));
    return byFolder.get(folder)?.has(file.slice(start)) ?? true;
  });
}

/** Lists the folders of one search. A long search for unsaved work goes on by the project's `git status`. */
function listerFor(simulation: Simulation, reach: Reach): (folder: string) => Listed[] {
  const { disk } = simulation;
  let seen = 0;
  return (folder) => {
    const isLong = (): boolean => reach === 'unsaved' && seen > FEW_FILES;
    const entries = isLong() ? undefined : disk.list(folder);
    seen += entries?.length ?? 0;
    const names = isLong() ? unsavedIn(simulation, disk.realPath(folder)) : undefined;
    return names ? disk.describe(folder, names) : (entries ?? disk.list(folder));
  };
}

/** Undefined where every name matters. The guard's and the hosts' settings are at the top, or in hidden folders. */
function unsavedIn(simulation: Simulation, folder: string): ReadonlySet<string> | undefined {
  const { disk, places, context } = simulation;
  const { root } = places;
  const guardsCommitted =
    context.listsChanges ||
    context.policy.rules.some((rule) => rule.read.length + rule.write.length + rule.delete.length > 0);
  if (guardsCommitted || !context.project.inGit || folder === root || !places.inProject(folder)) return undefined;
  const isPlain = !folder.includes('/.', root.length) && disk.isUntouched(folder) && !disk.hasChangesUnder(folder);
  return isPlain ? simulation.repositoryAt(root).unsavedIn(folder) : undefined;
}

/** Whether any of the patterns of `--exclude` covers a relative path, or a folder on the way to it. */
export function excluder({ holes }: Simulation, patterns: readonly string[]): (relative: string) => boolean {
  const matchers = patterns.map((pattern) => textMatcher(holes.show(pattern).replace(/^\.?\/|\/$/g, '')));
  const covers = (relative: string): boolean =>
    relative !== path.dirname(relative) &&
    (matchers.some((matches) => matches(relative) || matches(path.basename(relative))) ||
      covers(path.dirname(relative)));
  return (relative) => matchers.length > 0 && covers(relative);
}

/** What lines of a .gitignore say of a relative path: the last that covers it decides. Undefined if none does. */
export function ignoreRules(
  simulation: Simulation,
  lines: readonly string[],
): (relative: string) => boolean | undefined {
  const rules = lines.map((line) => ({
    ignores: !line.startsWith('!'),
    covers: excluder(simulation, [line.replace(/^!/, '')]),
  }));
  return (relative) => rules.findLast(({ covers }) => covers(relative))?.ignores;
}
