import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { CountersignError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { ifPresent, isWithin, readTextIfPresent, realLocation } from '../../platform/files.js';
import { workTreeOf } from '../../platform/project.js';

/*
 * A lease's globs are relative to the top of the project, and hold no wildcards but `*`, `?` and `**`.
 * Brackets stand for themselves, since web frameworks use them in the names of folders.
 */

const WILDCARD = /[*?]/;
const MAX_GLOBS = 200;
const MAX_GLOB_LENGTH = 500;

/** Paths as they were typed in `cwd`, with their choices spelled out and `..` and links resolved. A folder ends in `**`. */
export function toGlobs(typed: readonly string[], cwd: string, root: string): string[] {
  const globs = new Set<string>();
  const pending = [...typed];
  for (let count = 1, text = pending.shift(); text !== undefined; text = pending.shift(), count++) {
    if (count + pending.length > MAX_GLOBS || text.length > MAX_GLOB_LENGTH) {
      const limit = `A lease takes up to ${MAX_GLOBS} paths of ${MAX_GLOB_LENGTH} characters.`;
      throw new CountersignError('too-large', `${limit} Name their folders, or put a glob in quotes.`);
    }
    const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(text) ?? [];
    if (choices === undefined) globs.add(toGlob(text, cwd, root));
    else pending.push(...choices.split(',').map((choice) => `${before}${choice}${after}`));
  }
  return [...globs];
}

function toGlob(typed: string, cwd: string, root: string): string {
  const refuse = (why: string): CountersignError => new CountersignError('usage', `"${oneLine(typed, 200)}" ${why}`);
  if (typed.trim() === '') throw refuse('is no path. Name a file, a folder or a glob.');
  if (typed.startsWith('!')) throw refuse('is a negation. Leave a path out with --forbid.');
  if (typed.includes(',') && !existsSync(path.resolve(cwd, typed)))
    throw refuse('has a comma. Put spaces between paths, or write ? for a comma in a name.');
  const parts = typed.replaceAll(path.sep, '/').split('/');
  const wild = parts.findIndex((part) => WILDCARD.test(part));
  const fixed = wild < 0 ? typed : [...parts.slice(0, wild), ''].join('/');
  const rest = wild < 0 ? [] : parts.slice(wild).filter((part) => part !== '' && part !== '.');
  const start = realLocation(path.resolve(cwd, fixed));
  if (rest.includes('..')) throw refuse('has ".." after a wildcard. Spell the path out.');
  if (!isWithin(root, start) || typed.startsWith('~/')) throw refuse(`lies outside the project, ${root}.`);

  const segments = [...path.relative(root, start).split(path.sep).filter(Boolean), ...rest];
  const last = segments.at(-1) ?? '';
  const onDisk = wild < 0 ? ifPresent(() => statSync(start)) : undefined;
  const isFolder = onDisk ? onDisk.isDirectory() : typed.endsWith('/') || path.extname(last) === '';
  return [...segments, ...(isFolder && last !== '**' ? ['**'] : [])].join('/');
}

/** Whether the project's file system takes `Src` for `src`. */
export function ignoresCase(root: string): boolean {
  return existsSync(path.join(root, '.GIT'));
}

/** Tells whether one of the globs covers a path that is relative to the top of the project. */
export function matcherOf(globs: readonly string[], nocase: boolean): (file: string) => boolean {
  const expressions = globs
    .flatMap((glob) => [glob, glob.replace(/\/\*\*$/, '')])
    .map((glob) => glob.replace(/[[\](){}!+@|"]/g, (mark) => `\\${mark}`))
    .map((glob) => picomatch.makeRe(glob, { dot: true, fastpaths: false, flags: nocase ? 'si' : 's' }));
  return (file) => globs.includes('**') || expressions.some((expression) => expression.test(file));
}

/** Whether any path, existing or not, matches both. */
export function overlap(one: string, other: string, nocase: boolean): boolean {
  const segmentsOf = (glob: string): string[] => (nocase ? glob.toLowerCase() : glob).split('/');
  const namesMeet = (a: string, b: string): boolean =>
    canMeet(Array.from(a), Array.from(b), '*', (x, y) => x === y || x === '?' || y === '?');
  return canMeet(segmentsOf(one), segmentsOf(other), '**', namesMeet);
}

/** Walks two patterns side by side, where `star` stands for any run of items. */
function canMeet(one: string[], other: string[], star: string, meet: (a: string, b: string) => boolean): boolean {
  const tried = new Set<number>();
  const from = (i: number, j: number): boolean => {
    const place = i * (other.length + 1) + j;
    if (i > one.length || j > other.length || tried.has(place)) return false;
    tried.add(place);
    const [a, b] = [one[i], other[j]];
    if (a === star || b === star) return from(i + 1, j) || from(i, j + 1);
    return a === undefined || b === undefined ? a === b : meet(a, b) && from(i + 1, j + 1);
  };
  return from(0, 0);
}

/** An absolute path as the globs see it, or undefined outside the project. A subagent may have a work tree of its own. */
export function placeInProject(file: string, root: string): string | undefined {
  if (!path.isAbsolute(file)) return undefined;
  const tree = workTreeOf(file);
  const top = tree !== undefined && isLinkedTree(tree, root) ? tree : root;
  return isWithin(top, file) ? path.relative(top, file).replaceAll(path.sep, '/') : undefined;
}

/** Whether `tree` was made by `git worktree add` inside the project, as hosts do to isolate a subagent. */
export function isLinkedTree(tree: string, root: string): boolean {
  const link = path.join(tree, '.git');
  if (tree === root || !isWithin(root, tree) || !ifPresent(() => statSync(link))?.isFile()) return false;
  return /[\\/]worktrees[\\/][^\\/]+\s*$/.test(readTextIfPresent(link) ?? '');
}
