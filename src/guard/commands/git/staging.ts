import path from 'node:path';
import { isWithin } from '../../../platform/files.js';
import type { Staging } from '../../../secrets/changes.js';
import { secretsHeldBy } from '../../../secrets/files.js';
import { linesOf } from '../../../shell/holes.js';
import { expose } from '../../world/exposure.js';
import { readFile } from '../../world/files.js';
import type { Repository, StatusEntry } from '../../world/repository.js';
import type { Simulation } from '../../world/simulation.js';
import { ignoreRules, walkFolder } from '../../world/walk.js';
import { pathspecMatcher, type GitCall } from './call.js';

type Covers = (file: string) => boolean;

const MAX_PLANNED_FILES = 5000;

/** `git add`, and the adding that `git commit -a` does. */
export function stage(git: GitCall, words: readonly string[], reach: Staging['reach']): void {
  const { simulation, repository, folder } = git;
  const { holes, disk } = simulation;
  const matches = pathspecMatcher(git, words);
  if (!repository) return scanNewRepository(git, matches);
  const isNewlyIgnored = reach === 'ignored' ? () => false : ignoredByAction(simulation, repository.root);
  const covers = ({ state, path: file }: StatusEntry): boolean =>
    (state === 'ignored' ? reach === 'ignored' : state !== 'untracked' || reach !== 'tracked') && matches(file);
  // The scan runs at the top of the work tree. A pathspec that is not known may be anything.
  const isPlain = words.every(
    (word) => holes.within(word).every((hole) => hole.kind === 'glob') && !word.startsWith(':'),
  );
  const pathspecs = isPlain
    ? words.map((word) => path.relative(repository.root, path.resolve(folder, holes.show(word))) || '.')
    : [];
  if (pathspecs.some((pathspec) => pathspec.startsWith('../'))) return;
  repository.stagings.push({ pathspecs, reach, covers });

  const gone = disk.changesUnder(repository.root).filter((file) => disk.contentAt(file).kind === 'gone');
  const staysOut = (file: string): boolean =>
    gone.some((top) => isWithin(top, file)) ||
    (isNewlyIgnored(file) && repository.status.get(file)?.state === 'untracked');
  repository.indexSteps.push(
    { adds: true, covers: matches },
    { adds: false, covers: (file) => matches(file) && staysOut(file) },
  );
  const written = writtenFiles(simulation, repository).filter(matches);
  const taken = reachedBy(repository, written, reach).filter((file) => disk.stat(file) || !isNewlyIgnored(file));
  const uncovered = reach === 'untracked' ? secretsNoLongerIgnored(simulation, repository).filter(matches) : [];
  if (taken.length > MAX_PLANNED_FILES)
    simulation.record({
      kind: 'unreadable',
      reason: 'it adds too many new files to scan; commit them in a separate step',
    });
  else for (const file of [...taken, ...uncovered]) plan(git, repository, file);
}

/** `git reset`, `git restore --staged` and `git rm --cached`. */
export function unstage(git: GitCall, words: readonly string[]): void {
  const step = { adds: false, covers: pathspecMatcher(git, words) };
  git.repository?.indexSteps.push(step);
  git.simulation.untilBranchEnds(() => void (step.covers = () => false));
}

/** Whether the action's commands so far keep a file out of the next commit. */
export function keptOut({ indexSteps }: Repository): Covers {
  const steps = indexSteps.map((step) => ({ ...step }));
  return (file) => steps.findLast(({ covers }) => covers(file))?.adds === false;
}

/** Has the next commit scanned: what is on disk now, and what the action writes first. */
export function scanCommit(simulation: Simulation, repository: Repository, message: string): void {
  const { holes, actor } = simulation;
  const isKeptOut = keptOut(repository);
  const planned = new Map([...repository.planned].filter(([file]) => !isKeptOut(file)));
  const leavesOut = (file: string): boolean => planned.has(file) || isKeptOut(file);
  simulation.scans.push({
    repository,
    target: { kind: 'commit', stagings: [...repository.stagings], message: holes.show(message) },
    actor,
    leavesOut,
  });
  if (planned.size === 0) return;
  for (const [file, { text }] of planned) {
    // An edit is made from the file's own text, which the scan reads for itself.
    const isOwnText = (mark: string): boolean => holes.show(mark) === `$(cat ${simulation.places.shown(file)})`;
    expose(
      simulation,
      holes.replace(text, (_, mark) => (isOwnText(mark) ? '' : mark)),
      "git's history",
    );
  }
  const files = [...planned.values()].map((each) => ({ ...each, text: holes.show(holes.reveal(each.text)) }));
  simulation.scans.push({ repository, target: { kind: 'planned', files }, actor });
}

function plan({ simulation, call }: GitCall, { root, planned }: Repository, file: string): void {
  const { disk, holes } = simulation;
  const content = disk.contentAt(file);
  const source = content.kind === 'real' ? content.path : undefined;
  // A file of secrets is still that under another name.
  const isCarriedIn = source !== undefined && source !== file;
  const carried = isCarriedIn ? holes.derived('', readFile(simulation, file, call)) : '';
  planned.set(file, {
    file: path.relative(root, file),
    source: source && path.relative(root, source),
    text: (content.kind === 'text' ? content.text : carried) + disk.addedTo(file),
  });
}

/** The files in a work tree that the action has written, copied or moved there. */
function writtenFiles(simulation: Simulation, repository: Repository): string[] {
  const { disk } = simulation;
  const { root } = repository;
  const isInWorkTree = (file: string): boolean =>
    simulation.workTreeOf(file) === root && !isWithin(path.join(root, '.git'), file);
  const files = new Set<string>();
  for (const change of disk.changesUnder(root)) {
    const content = disk.contentAt(change);
    if (disk.addedTo(change) !== '' && disk.kindOf(change) === 'file' && isInWorkTree(change)) files.add(change);
    const from =
      content.kind === 'real' && content.path !== change && isWithin(root, content.path) ? content.path : undefined;
    // Of a folder that moves within the work tree, only what is not committed yet is new.
    const tops =
      from === undefined
        ? [change]
        : uncommittedUnder(repository, from).map((file) => change + file.slice(from.length));
    for (const top of tops) {
      walkFolder(simulation, top, ({ file, type }) => {
        if (!isInWorkTree(file)) return false;
        if (type !== 'folder') files.add(file);
        return true;
      });
    }
  }
  return [...files];
}

function uncommittedUnder({ status }: Repository, top: string): string[] {
  const entries = [...status.keys()];
  return entries.some((entry) => isWithin(entry, top)) ? [top] : entries.filter((entry) => isWithin(top, entry));
}

function reachedBy(repository: Repository, files: readonly string[], reach: Staging['reach']): readonly string[] {
  if (files.length === 0 || reach === 'ignored') return files;
  const listing = reach === 'tracked' ? repository.git.fields(['ls-files', '-z']) : repository.ignoredAmong(files);
  const listed = new Set(listing.map((file) => path.resolve(repository.root, file)));
  return files.filter((file) => listed.has(file) === (reach === 'tracked'));
}

/** Whether the top .gitignore covers a file, if the action has written to it. */
function ignoredByAction(simulation: Simulation, root: string): Covers {
  const { disk } = simulation;
  const ignoreFile = path.join(root, '.gitignore');
  if (!simulation.writes.has(ignoreFile)) return () => false;
  const lines = linesOf(disk.text(ignoreFile) ?? '').map((line) => line.trim());
  const ignores = ignoreRules(
    simulation,
    lines.filter((line) => /^[^#]/.test(line)),
  );
  return (file) => ignores(path.relative(root, file)) === true;
}

/** Files of secrets that git ignores now, and may not once the action has removed or rewritten .gitignore. */
function secretsNoLongerIgnored(simulation: Simulation, repository: Repository): string[] {
  const { disk } = simulation;
  const ignoreFile = path.join(repository.root, '.gitignore');
  const content = disk.contentAt(ignoreFile);
  const isRewritten = content.kind !== 'real' || content.path !== ignoreFile;
  if (!disk.stat(ignoreFile) || (!isRewritten && !disk.wasEdited(ignoreFile))) return [];
  const isStillIgnored = isRewritten
    ? ignoredByAction(simulation, repository.root)
    : (file: string): boolean => !disk.addedTo(ignoreFile).includes(path.basename(file).replace(/^\./, ''));
  return [...repository.status.values()]
    .filter(({ state, path: file }) => state === 'ignored' && secretsHeldBy(file) !== undefined)
    .map((entry) => entry.path)
    .filter((file) => disk.kindOf(file) === 'file' && !isStillIgnored(file));
}

/** After `git init` there is no index to ask yet, so the folder itself is scanned. */
function scanNewRepository({ simulation, folder }: GitCall, matches: Covers): void {
  if (!simulation.newRepositories.has(folder)) return;
  const { disk, actor } = simulation;
  const isIgnored = ignoredByAction(simulation, folder);
  const leavesOut = (file: string): boolean => !matches(file) || isIgnored(file) || disk.kindOf(file) === 'missing';
  const repository = simulation.repositoryAt(folder);
  simulation.scans.push({ repository, target: { kind: 'tree' }, actor, leavesOut });
}
