import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { isWithin } from '../../platform/files.js';
import { isKnown } from '../../shell/holes.js';
import type { Site } from '../../shell/machine.js';
import { isPattern, nameMatcher, patternOf, textMatcher } from '../../shell/patterns.js';
import type { Target } from '../consequence.js';
import type { Simulation } from './simulation.js';

const MAX_MATCHES = 50_000;

interface Locating {
  /** The last part of the path is followed too if it is a symbolic link, as when writing through it. */
  follow?: boolean;
  /** An unknown part is taken to match every name, as when asking what a deletion might reach. */
  widen?: boolean;
}

/** Every path that a word may name. A wildcard gives its matches, and itself for the rules that go by name. */
export function locate(simulation: Simulation, word: string, site: Site, how: Locating = {}): Target[] {
  const { holes, disk, places } = simulation;
  return absolutePaths(simulation, word, site).flatMap((written): Target[] => {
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
    const matches = expands ? expandWildcards(simulation, file) : [];
    return [vague, ...matches.filter((match) => !written.endsWith('/') || disk.kindOf(match) === 'folder').map(exact)];
  });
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

export function exactPaths(targets: readonly Target[]): string[] {
  return targets.filter(isExactlyHere).map((target) => target.path);
}

export function isExactlyHere({ form, place }: Target): boolean {
  return form === 'exact' && place === undefined;
}

/** A path that starts with an unknown part stays relative. */
function absolutePaths({ holes }: Simulation, word: string, { scope }: Site): string[] {
  return holes.candidates(word).flatMap((candidate) => {
    if (candidate === '') return [];
    const isAnchored = isKnown(candidate.charAt(0)) || holes.within(candidate)[0]?.kind === 'glob';
    if (candidate.startsWith('/') || !isAnchored) return [candidate];
    return holes.candidates(scope.cwd).map((folder) => `${folder}/${candidate}`);
  });
}

/** The existing paths that match an absolute word. Any hole is a wildcard. */
export function expandWildcards({ holes, disk }: Simulation, word: string): string[] {
  let found = ['/'];
  for (const part of word.split('/').filter(Boolean)) {
    if (isKnown(part)) found = found.map((folder) => path.join(folder, part));
    else {
      const matches = (isPattern(holes, part) ? nameMatcher : textMatcher)(patternOf(holes, part));
      found = found.flatMap((folder) =>
        disk
          .list(folder)
          .filter((name) => matches(name))
          .map((name) => path.join(folder, name)),
      );
    }
    if (found.length > MAX_MATCHES)
      throw new CountersignError('too-large', `${holes.show(word)} matches too many files`);
  }
  return found.filter((file) => disk.kindOf(file) !== 'missing');
}
