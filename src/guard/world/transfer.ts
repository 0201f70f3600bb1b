import path from 'node:path';
import { isKnown } from '../../shell/holes.js';
import type { Site } from '../../shell/machine.js';
import type { Target } from '../consequence.js';
import type { Content } from './disk.js';
import { deleteTarget, isMadeFrom, makeFolder, readFile } from './files.js';
import { isExactlyHere, locate } from './locate.js';
import type { Simulation } from './simulation.js';

export interface Transfer {
  moves?: boolean;
  /** The destination is the folder to put things in (`into`), the new name itself (`as`), or whichever it looks like. */
  destination?: 'into' | 'as' | undefined;
  /** What is already at the destination is left alone, or backed up. */
  keepsExisting?: boolean;
  /** The destination becomes a link, which keeps nothing safe. */
  links?: boolean;
  /** Folders are passed over, as by `cp` without `-r`. */
  onlyFiles?: boolean;
  /** It fails if the folder that it would write in is missing. */
  needsFolder?: boolean;
  /** What is left out, by its path from the source. */
  skips?: ((relative: string) => boolean) | undefined;
}

/** One source on its way to one destination. */
interface Merging extends Transfer {
  lacks: ((file: string) => boolean) | undefined;
  filesLeft: number;
}

const MAX_MERGED_FILES = 5000;

/** `cp`, `mv` and `ln`. */
export function transfer(simulation: Simulation, from: string, to: string, site: Site, how: Transfer): void {
  const { disk, holes, places } = simulation;
  simulation.readOnly = false;
  if (/^\/dev\/(?:std(?:out|err)|tty)$/.test(to)) return site.frame.out(readFile(simulation, from, site));
  const destinations = locate(simulation, to, site, { follow: !how.moves && !how.links });
  // A committed file matters only for what it may land on.
  const reach = isKnown(to) && destinations.every((target) => places.isScratch(target)) ? 'unsaved' : 'all';
  const located = locate(simulation, from, site, { follow: !how.moves, reach });
  const sources = located.some(isExactlyHere) ? located.filter(({ form }) => form !== 'wildcard') : located;
  // In `mv "$f" "${f%.js}.ts"`, each value of the one goes with its own value of the other.
  const arePaired = destinations.length === sources.length && holes.candidates(to).length > 1;
  for (const [index, destination] of destinations.entries()) {
    const isFolder = how.destination === 'into' || to.endsWith('/') || disk.kindOf(destination.path) === 'folder';
    const goesInside = isFolder && how.destination !== 'as' && !from.endsWith('/.');
    for (const source of arePaired ? sources.slice(index, index + 1) : sources) {
      const landing = goesInside ? path.join(destination.path, path.basename(source.path)) : destination.path;
      const folder =
        goesInside && disk.kindOf(source.path) !== 'folder' ? destination.path : path.dirname(destination.path);
      if (
        how.needsFolder &&
        !site.scope.exitsOnError &&
        isExactlyHere(destination) &&
        disk.kindOf(folder) === 'missing'
      )
        expectFailure(simulation, source.path, landing);
      if (how.moves && destination.path === '/dev/null') deleteTarget(simulation, source, true);
      else if (landing !== source.path) carry(simulation, source, { ...destination, path: landing }, how);
    }
  }
}

/** In `cp a missing/; rm a`, there is no copy. */
function expectFailure({ disk, failing }: Simulation, from: string, to: string): void {
  const content = disk.contentAt(from);
  failing.push(() => {
    if (disk.contentAt(from).kind === 'gone' && disk.contentAt(to).kind !== 'gone') disk.put(from, content);
    if (content.kind === 'real') disk.distrust(content.path, to);
  });
}

function carry(simulation: Simulation, source: Target, target: Target, how: Transfer): void {
  const { disk } = simulation;
  const { skips } = how;
  const from = isExactlyHere(source) ? source.path : undefined;
  if (how.onlyFiles && from !== undefined && disk.kindOf(from) === 'folder') return;
  if (isExactlyHere(source) && isExactlyHere(target)) simulation.carriage.to.push(target.path);
  else simulation.carriage.toAnywhere = true;
  if (isExactlyHere(target)) {
    const lacks = skips && ((file: string): boolean => skips(path.relative(source.path, file)));
    merge(simulation, how.links ? undefined : from, target.path, { ...how, lacks, filesLeft: MAX_MERGED_FILES });
  } else if (!how.keepsExisting) simulation.record({ kind: 'write', target, mode: 'replace', displaced: [] });
  if (how.links && from !== undefined && disk.contentAt(target.path).kind === 'text') disk.link(target.path, from);
  if (!how.moves) return;
  simulation.record({ kind: 'move', target: source });
  if (from !== undefined && isExactlyHere(target) && !skips) disk.put(from, { kind: 'gone' });
}

/** Lays a file or folder over what is at `to`. Without `from`, the new content is unknown. */
function merge(simulation: Simulation, from: string | undefined, to: string, how: Merging): void {
  const { disk, places } = simulation;
  const isFolder = from !== undefined && disk.kindOf(from) === 'folder';
  if (!isFolder || (disk.kindOf(to) !== 'folder' && disk.contentAt(from).kind !== 'folder'))
    return replace(simulation, from, to, how);
  makeFolder(simulation, to);
  for (const { name } of disk.list(from)) {
    if (how.lacks?.(path.join(from, name))) continue;
    if (--how.filesLeft > 0) merge(simulation, path.join(from, name), path.join(to, name), how);
    else if (!places.isScratch({ path: to }))
      return simulation.record({ kind: 'unreadable', reason: `it copies too many files over ${to} to look at` });
  }
}

function replace(simulation: Simulation, from: string | undefined, to: string, how: Merging): void {
  const { disk, holes } = simulation;
  if (disk.kindOf(to) === 'folder' || (how.keepsExisting && disk.kindOf(to) !== 'missing')) return;
  const isUnknown = from === undefined || disk.kindOf(from) === 'missing';
  const content: Content = isUnknown ? { kind: 'text', text: holes.add({ source: '$(cat)' }) } : disk.contentAt(from);
  const target: Target = { path: to, form: 'exact' };
  if (content.kind === 'text' && isMadeFrom(simulation, content.text, to)) {
    disk.insert(to, content.text);
    simulation.writes.add(to);
    return simulation.record({ kind: 'write', target, mode: 'edit', displaced: [] });
  }
  const old = content.kind === 'real' && disk.kindOf(to) === 'file' ? disk.text(to) : undefined;
  const isSame = old !== undefined && old === disk.text(from ?? '');
  const displaced = disk.put(to, content.kind === 'real' ? { ...content, lacks: how.lacks ?? content.lacks } : content);
  if (content.kind === 'real') simulation.copies.set(to, content.path);
  else if (content.kind === 'text' && isKnown(content.text)) simulation.writes.add(to);
  if (content.kind === 'real' && !how.moves) simulation.untilBranchEnds(() => disk.distrust(content.path, to));
  simulation.record({ kind: 'write', target, mode: 'replace', displaced: isSame ? [] : displaced });
}
