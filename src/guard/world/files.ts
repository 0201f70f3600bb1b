import path from 'node:path';
import { SUBSTITUTED_FILE } from '../../shell/expand.js';
import { isKnown, linesOf } from '../../shell/holes.js';
import type { Site } from '../../shell/machine.js';
import { STANDARD_INPUT } from '../../shell/shells.js';
import type { Target, WriteMode } from '../consequence.js';
import { exactPaths, isExactlyHere, locate, locateOne, namesManyFiles } from './locate.js';
import type { Reading, Simulation } from './simulation.js';

const GIT_SETTINGS = /\/(?:\.?git\/config|\.gitconfig)$/;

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

/** Whether a read came before a file was emptied. Only such a read can have got its old content. */
export type ReadInTime = (read: { at: number; site: Site }) => boolean;

/** Without `inTime`, the file is emptied only once the text is all there. */
export function writeFile(
  simulation: Simulation,
  word: string,
  site: Site,
  mode: WriteMode,
  text: string,
  inTime?: ReadInTime,
): void {
  const { disk } = simulation;
  // Committed files that are written are listed too, as long as they are few: the work in them is then the agent's.
  const reach = namesManyFiles(simulation, word, site) ? 'unsaved' : 'all';
  if (reach === 'unsaved') simulation.readOnly = false;
  for (const target of locate(simulation, word, site, { follow: true, reach })) {
    if (!isExactlyHere(target)) {
      if (target.form !== 'wildcard') simulation.readOnly = false;
      simulation.record({ kind: 'write', target, mode, displaced: [] });
    } else if (disk.kindOf(target.path) !== 'folder') {
      const actual = mode === 'replace' && isMadeFrom(simulation, text, target.path, inTime) ? 'edit' : mode;
      const displaced = actual === 'replace' ? disk.put(target.path, { kind: 'text', text }) : [];
      if (actual === 'edit' && disk.kindOf(target.path) !== 'missing') disk.insert(target.path, text);
      else if (actual !== 'replace') disk.append(target.path, text);
      simulation.writes.add(target.path);
      if (!site.frame.stored) simulation.authored.add(target.path);
      if (GIT_SETTINGS.test(target.path) && /hookspath/i.test(text))
        simulation.record({ kind: 'skip-hooks', how: 'core.hooksPath' });
      simulation.record({ kind: 'write', target, mode: actual, displaced });
      for (const origin of simulation.holes.origins(text))
        if (origin.kind === 'patch') keepInside(simulation, target.path, origin.holds());
    }
  }
}

export function deleteFile(simulation: Simulation, word: string, site: Site, recursive: boolean): void {
  for (const target of locate(simulation, word, site, { widen: true, reach: 'unsaved' }))
    deleteTarget(simulation, target, recursive);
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

/** An archive or a patch keeps files safe for as long as it is itself kept. */
export function keepInside(
  simulation: Simulation,
  container: string,
  files: readonly string[],
  lacks?: (file: string) => boolean,
): void {
  const { disk } = simulation;
  if (container.startsWith('/dev/')) return;
  for (const file of files) {
    const [member, content] = [path.join(container, String(simulation.clock++)), disk.contentAt(file)];
    if (content.kind !== 'real' || lacks?.(file)) continue;
    disk.put(member, { ...content, lacks: lacks ?? content.lacks });
    simulation.untilBranchEnds(() => disk.distrust(content.path, member));
  }
}

/** `jq . a > b && mv b a` edits `a`. */
export function isMadeFrom(simulation: Simulation, text: string, file: string, inTime?: ReadInTime): boolean {
  return simulation.holes.origins(text).some((origin) => {
    if (origin.kind === 'file')
      return (
        inTime?.(origin) !== false &&
        exactPaths(locate(simulation, origin.word, origin.site, { follow: true, reach: 'unsaved' })).includes(file)
      );
    // A program that was given the file, such as a formatter. `git show` gives another version of it.
    const isEarlierOutput = origin.kind === 'output' && !inTime && origin.call.program !== 'git';
    if (!isEarlierOutput) return false;
    const { call } = origin;
    const isGiven = call.args.some((arg) => locateOne(simulation, arg, call) === file);
    return isGiven || isMadeFrom(simulation, call.frame.stdin ?? '', file);
  });
}
