import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { isKnown, type Reach } from '../../shell/holes.js';
import type { Site } from '../../shell/machine.js';
import { isListed } from '../../shell/options.js';
import { isPattern } from '../../shell/patterns.js';
import type { Target } from '../consequence.js';
import type { Simulation } from './simulation.js';
import { expandWildcards, FEW_FILES } from './walk.js';

interface Locating {
  /** The last part of the path is followed too if it is a symbolic link, as when writing through it. */
  follow?: boolean;
  /** An unknown part is taken to match every name, as when asking what a deletion might reach. */
  widen?: boolean;
  reach?: Reach;
}

/** Every path that a word may name. A wildcard gives its matches, and itself for the rules that go by name. */
export function locate(simulation: Simulation, word: string, site: Site, how: Locating = {}): Target[] {
  const { holes, disk, places } = simulation;
  return absolutePaths(simulation, word, site, how.reach).flatMap((written): Target[] => {
    const mount = site.frame.place?.mounts?.find(({ inside }) => isWithin(inside, path.normalize(written)));
    if (site.frame.place?.mounts && !mount) return [];
    if (mount) {
      const outside = mount.outside + path.normalize(written).slice(mount.inside.length);
      return locate(simulation, outside, { ...site, frame: { ...site.frame, place: undefined } }, how);
    }
    const place = site.frame.place?.name;
    if (!written.startsWith('/')) return [{ path: holes.show(written), form: 'unknown', place }];
    const file = place === undefined ? resolveDots(simulation, written) : path.resolve(written);
    const follows = how.follow || /\/\.?$/.test(written);
    const exact = (found: string): Target => ({
      path: follows ? disk.realPath(found) : path.join(disk.realPath(path.dirname(found)), path.basename(found)),
      form: 'exact',
    });
    // What these lead to depends on the process that looks.
    const isPerProcess = isWithin('/dev', file) || isWithin('/proc', file);
    if (isKnown(file))
      return [place === undefined && !isPerProcess ? exact(file) : { path: file, form: 'exact', place }];

    const vague: Target = { path: holes.show(file), form: isPattern(holes, file) ? 'wildcard' : 'partial', place };
    const expands = place === undefined && (vague.form === 'wildcard' || (how.widen && !places.isScratch(vague)));
    const matches = expands ? [...expandWildcards(simulation, file, how.reach ?? 'all')] : [];
    return [vague, ...matches.filter((match) => !written.endsWith('/') || disk.kindOf(match) === 'folder').map(exact)];
  });
}

/** Whether a word names so many files that only those with unsaved work can be followed one by one. */
export function namesManyFiles(simulation: Simulation, word: string, site: Site): boolean {
  const { holes } = simulation;
  if (isKnown(word) || site.frame.place) return false;
  const paths = absolutePaths(simulation, word, site);
  // A list that is too long to spell out stays a hole.
  if (paths.length > FEW_FILES || (paths[0] === word && holes.candidates(word, 'unsaved')[0] !== word)) return true;
  let count = 0;
  for (const pattern of paths.filter((each) => !isKnown(each) && isPattern(holes, each)))
    for (const _ of expandWildcards(simulation, pattern, 'all')) if (++count > FEW_FILES) return true;
  return false;
}

/** To the system, `link/..` is the folder above the link's target. */
function resolveDots({ disk }: Simulation, written: string): string {
  if (!written.includes('/..')) return path.resolve(written);
  const step = (folder: string, name: string): string =>
    path.join(name === '..' && isKnown(folder) ? disk.realPath(folder) : folder, name);
  return written.split('/').reduce(step, '/');
}

/** The one local path that a word names, if it is that simple. Nothing is listed to find out. */
export function locateOne(simulation: Simulation, word: string, site: Site): string | undefined {
  const { holes, disk } = simulation;
  const folders = word.startsWith('/') ? ['/'] : holes.candidates(site.scope.cwd);
  const [folder = ''] = folders;
  if (site.frame.place || word === '' || folders.length !== 1 || !isKnown(folder + word)) return undefined;
  return disk.realPath(path.resolve(folder, word));
}

/** A path that a word led to, as a program that was given the word would print it. */
export function asWritten({ disk }: Simulation, { scope }: Site, word: string, file: string): string {
  if (word.startsWith('/') || !isKnown(scope.cwd)) return file;
  const relative = path.relative(disk.realPath(scope.cwd), file);
  if (relative === '') return '.';
  return word === '.' || word.startsWith('./') ? `./${relative}` : relative;
}

export function exactPaths(targets: readonly Target[]): string[] {
  return targets.filter(isExactlyHere).map((target) => target.path);
}

export function isExactlyHere({ form, place }: Target): boolean {
  return form === 'exact' && place === undefined;
}

/** A path that starts with an unknown part stays relative. */
function absolutePaths({ holes }: Simulation, word: string, { scope }: Site, reach?: Reach): string[] {
  return holes.candidates(word, reach).flatMap((candidate) => {
    if (candidate === '') return [];
    const isAnchored = isKnown(candidate.charAt(0)) || isListed('glob number', holes.within(candidate)[0]?.kind);
    if (candidate.startsWith('/') || !isAnchored) return [candidate];
    return holes.candidates(scope.cwd).map((folder) => `${folder}/${candidate}`);
  });
}
