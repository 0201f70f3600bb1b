import path from 'node:path';
import { SUBSTITUTED_FILE } from '../../shell/expand.js';
import { isKnown, linesOf } from '../../shell/holes.js';
import type { Site } from '../../shell/machine.js';
import { STANDARD_INPUT } from '../../shell/shells.js';
import type { Target, WriteMode } from '../consequence.js';
import type { Content } from './disk.js';
import { exactPaths, isExactlyHere, locate, locateOne } from './locate.js';
import type { Reading, Simulation } from './simulation.js';

const GIT_SETTINGS = /\/(?:\.?git\/config|\.gitconfig)$/;
const MAX_MERGED_FILES = 5000;

/** A file's text: known if the action wrote it, and otherwise a hole that remembers the file. */
export function readFile(simulation: Simulation, word: string, site: Site, reading: Reading = {}): string {
  const { holes, disk, context } = simulation;
  if (STANDARD_INPUT.has(word)) return site.frame.stdin ?? '';
  if (word === '/dev/null') return '';
  if (word.startsWith('/dev/tcp/'))
    return holes.add({ source: word, origins: [{ kind: 'download', url: holes.show(word) }] });
  if (word.startsWith(SUBSTITUTED_FILE)) return word.slice(SUBSTITUTED_FILE.length);
  if (isKnown(word) || context.policy.rules.length > 0) {
    for (const target of locate(simulation, word, site)) simulation.record({ kind: 'read', target });
  }
  const file = locateOne(simulation, word, site);
  const content = file === undefined ? undefined : disk.contentAt(file);
  if (content?.kind === 'text' && !disk.wasEdited(file ?? '')) return content.text;
  const values = (): string[] | undefined => {
    const text = file === undefined ? undefined : disk.text(file);
    return text === undefined ? undefined : linesOf(text);
  };
  const added = holes.origins(disk.addedTo(file ?? ''));
  const origins = [{ kind: 'file', word, site, at: simulation.clock++, ...reading } as const, ...added];
  return `${holes.add({ source: `$(cat ${holes.show(word)})`, origins, values })}\n`;
}

/** `openedAt` is the clock when the file was emptied: only text read from it before then can be its old content. */
export function writeFile(
  simulation: Simulation,
  word: string,
  site: Site,
  mode: WriteMode,
  text: string,
  openedAt: number = Infinity,
): void {
  const { disk } = simulation;
  for (const target of locate(simulation, word, site, { follow: true })) {
    if (!isExactlyHere(target)) {
      if (target.form !== 'wildcard') simulation.readOnly = false;
      simulation.record({ kind: 'write', target, mode, displaced: [] });
    } else if (disk.kindOf(target.path) !== 'folder') {
      const actual = mode === 'replace' && isMadeFrom(simulation, text, target.path, openedAt) ? 'edit' : mode;
      const displaced = actual === 'replace' ? disk.put(target.path, { kind: 'text', text }) : [];
      if (actual === 'edit' && disk.kindOf(target.path) !== 'missing') disk.insert(target.path, text);
      else if (actual !== 'replace') disk.append(target.path, text);
      simulation.writes.add(target.path);
      if (!site.frame.stored) simulation.authored.add(target.path);
      if (GIT_SETTINGS.test(target.path) && /hookspath/i.test(text))
        simulation.record({ kind: 'skip-hooks', how: 'core.hooksPath' });
      simulation.record({ kind: 'write', target, mode: actual, displaced });
    }
  }
  for (const origin of simulation.holes.origins(text)) {
    if (origin.kind === 'patch')
      origin.repository.saves.push({
        by: 'patch',
        covers: (entry) => entry.state === 'tracked' && origin.covers(entry.path),
      });
  }
}

export function deleteFile(simulation: Simulation, word: string, site: Site, recursive: boolean): void {
  for (const target of locate(simulation, word, site, { widen: true })) deleteTarget(simulation, target, recursive);
}

export function deleteTarget(simulation: Simulation, target: Target, recursive: boolean): void {
  const { disk } = simulation;
  const isHere = isExactlyHere(target);
  if (isHere && !recursive && disk.kindOf(target.path) === 'folder' && !disk.stat(target.path)?.isSymbolicLink())
    return;
  simulation.readOnly = false;
  simulation.record({
    kind: 'delete',
    target,
    recursive,
    displaced: isHere ? disk.put(target.path, { kind: 'gone' }) : [],
  });
}

export function makeFolder(simulation: Simulation, folder: string): void {
  const { disk } = simulation;
  if (disk.kindOf(folder) === 'folder' || disk.kindOf(folder) === 'file') return;
  if (disk.isVisible) makeFolder(simulation, path.dirname(folder));
  disk.put(folder, { kind: 'folder' });
}

export interface Transfer {
  moves?: boolean;
  /** The destination is the folder to put things in (`into`), the new name itself (`as`), or whichever it looks like. */
  destination?: 'into' | 'as' | undefined;
  /** What is already at the destination is left alone, or backed up. */
  keepsExisting?: boolean;
  /** The destination becomes a link, which keeps nothing safe. */
  links?: boolean;
}

/** `cp`, `mv` and `ln`. */
export function transfer(simulation: Simulation, from: string, to: string, site: Site, how: Transfer): void {
  const { disk } = simulation;
  simulation.readOnly = false;
  if (/^\/dev\/(?:std(?:out|err)|tty)$/.test(to)) return site.frame.out(readFile(simulation, from, site));
  const located = locate(simulation, from, site, { follow: !how.moves });
  const sources = located.some(isExactlyHere) ? located.filter(({ form }) => form !== 'wildcard') : located;
  const destinations = locate(simulation, to, site, { follow: !how.moves && !how.links });
  // In `mv "$f" "${f%.js}.ts"`, each value of the one goes with its own value of the other.
  const arePaired = destinations.length === sources.length && simulation.holes.candidates(to).length > 1;
  for (const [index, destination] of destinations.entries()) {
    const isFolder = how.destination === 'into' || to.endsWith('/') || disk.kindOf(destination.path) === 'folder';
    for (const source of arePaired ? sources.slice(index, index + 1) : sources) {
      if (how.moves && destination.path === '/dev/null') {
        deleteTarget(simulation, source, true);
        continue;
      }
      const goesInside = isFolder && how.destination !== 'as' && !from.endsWith('/.');
      const target = goesInside
        ? { ...destination, path: path.join(destination.path, path.basename(source.path)) }
        : destination;
      if (target.path === source.path) continue;
      if (isExactlyHere(target))
        merge(simulation, isExactlyHere(source) && !how.links ? source.path : undefined, target.path, how, {
          left: MAX_MERGED_FILES,
        });
      else if (!how.keepsExisting) simulation.record({ kind: 'write', target, mode: 'replace', displaced: [] });
      if (how.links && isExactlyHere(source) && disk.contentAt(target.path).kind === 'text')
        disk.link(target.path, source.path);
      if (!how.moves) continue;
      simulation.record({ kind: 'move', target: source });
      if (isExactlyHere(source) && isExactlyHere(target)) disk.put(source.path, { kind: 'gone' });
    }
  }
}

/** Lays a file or folder over what is at `to`. Without `from`, the new content is unknown. */
function merge(
  simulation: Simulation,
  from: string | undefined,
  to: string,
  how: Transfer,
  budget: { left: number },
): void {
  const { disk, holes } = simulation;
  if (
    from !== undefined &&
    disk.kindOf(from) === 'folder' &&
    (disk.kindOf(to) === 'folder' || disk.contentAt(from).kind === 'folder')
  ) {
    makeFolder(simulation, to);
    const isScratch = simulation.places.isScratch({ path: to });
    for (const name of disk.list(from)) {
      if (--budget.left > 0) merge(simulation, path.join(from, name), path.join(to, name), how, budget);
      else if (!isScratch)
        return simulation.record({ kind: 'unreadable', reason: `it copies too many files over ${to} to look at` });
    }
    return;
  }
  if (disk.kindOf(to) === 'folder' || (how.keepsExisting && disk.kindOf(to) !== 'missing')) return;
  const unknown: Content = { kind: 'text', text: holes.add({ source: '$(cat)' }) };
  const content = from === undefined || disk.kindOf(from) === 'missing' ? unknown : disk.contentAt(from);
  const target: Target = { path: to, form: 'exact' };
  if (content.kind === 'text' && isMadeFrom(simulation, content.text, to, Infinity)) {
    disk.insert(to, content.text);
    simulation.writes.add(to);
    return simulation.record({ kind: 'write', target, mode: 'edit', displaced: [] });
  }
  const isSame =
    content.kind === 'real' &&
    disk.kindOf(to) === 'file' &&
    disk.text(to) !== undefined &&
    disk.text(to) === disk.text(from ?? '');
  const displaced = disk.put(to, content);
  if (content.kind === 'real' && !how.moves) simulation.untilBranchEnds(() => disk.distrust(content.path, to));
  simulation.record({ kind: 'write', target, mode: 'replace', displaced: isSame ? [] : displaced });
}

/** `jq . a > b && mv b a` edits `a`. */
function isMadeFrom(simulation: Simulation, text: string, file: string, before: number): boolean {
  return simulation.holes.origins(text).some((origin) => {
    if (origin.kind === 'file')
      return (
        origin.at < before && exactPaths(locate(simulation, origin.word, origin.site, { follow: true })).includes(file)
      );
    // A program that was given the file, such as a formatter. `git show` gives another version of it.
    const isEarlierOutput = origin.kind === 'output' && before === Infinity && origin.call.program !== 'git';
    return isEarlierOutput && origin.call.args.some((arg) => locateOne(simulation, arg, origin.call) === file);
  });
}
