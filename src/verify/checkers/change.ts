import { lstatSync } from 'node:fs';
import path from 'node:path';
import { listed } from '../../core/text.js';
import { ifPresent } from '../../platform/files.js';
import { changesBetween, type FileChange } from '../changes.js';
import { isNamedInPath } from '../checks/index.js';
import type { ChangeClaim } from '../claims/index.js';
import { roleOf } from '../tamper/paths.js';
import { earlierTurns, editorOf, unseenPaths, type Work } from '../work.js';
import { ruleBothWays } from './outside-edits.js';
import { combined, proven, refuted, unproven, type Ruling } from './ruling.js';
import { gainedTests } from './tests-added.js';

export function checkChange(claim: ChangeClaim, work: Work): Ruling {
  const isOutside = (file: FileChange): boolean => editorOf(file.path, work) === 'outside';
  return ruleBothWays(filesTouched(work), isOutside, (files) => checkAgainst(files, claim, work));
}

/** Each named path was touched, each named symbol came, went or is in a changed file, and code changed if that is claimed. */
function checkAgainst(files: readonly FileChange[], claim: ChangeClaim, work: Work): Ruling {
  const named = claim.paths.map((written) => checkPath(written, claim, files, work));
  // What git cannot see of a named path, it cannot see of that path's symbols either.
  if (named.some(({ verdict }) => verdict !== 'pass')) return combined(named);
  if (claim.kind === 'tests-added') return checkTestsAdded(files, work);
  if (named.length === 0 && claim.symbols.length === 0) return checkAnyChange(claim.code, files, work);
  return combined([...named, ...claim.symbols.map((symbol) => checkSymbol(symbol, claim, files, work))]);
}

/** A claim may describe this turn or an earlier one, and a later turn may undo what an earlier one did. */
export function filesTouched(work: Work): FileChange[] {
  const sinceTurns = comparableTurns(work).flatMap((tree) => changesBetween(work.git, tree, work.now.tree).files);
  return [...work.changes.files, ...sinceTurns];
}

/** What a pull has brought in since a turn is not the agent's. Nothing can have come in while HEAD stood still. */
function comparableTurns(work: Work): string[] {
  const { history, start, now } = work;
  if (!history.arrivals) return earlierTurns(work);
  return start.kind === 'session' && start.lastHead === now.head ? earlierTurns(work).slice(0, 1) : [];
}

export function checkAnyChange(ofCode: boolean, files: readonly FileChange[], work: Work): Ruling {
  const relevant = files.filter((file) => !ofCode || roleOf(file.path) !== 'docs');
  if (relevant.length > 0) return proven(`Changed: ${pathsOf(relevant)}.`);
  return missing(files.length > 0 ? `Only docs have changed` : 'No file has changed', work);
}

function checkPath(written: string, claim: ChangeClaim, files: readonly FileChange[], work: Work): Ruling {
  const root = work.git.folder;
  const name = path.relative(root, path.resolve(root, written)).replaceAll(path.sep, '/');
  const isNamed = (file: string | undefined): boolean => file !== undefined && isNamedInPath(name, file);
  const touched = files.filter((file) => isNamed(file.path) || isNamed(file.oldPath));
  if (touched.length > 0) {
    const isClaimedGone = claim.kind === 'change' && claim.action === 'removed' && claim.symbols.length === 0;
    const isGone = touched.some(({ status }) => status === 'deleted' || status === 'renamed');
    return isClaimedGone && !isGone ? refuted(`${written} is still there.`) : proven(`${written} changed.`);
  }

  const outOfSight =
    /^(\.\.|~)/.test(name) ||
    [...work.now.skipped, ...work.nested.edited].some((unseen) => isNamed(unseen) || name.startsWith(unseen)) ||
    work.git.run(['check-ignore', '--quiet', '--', name]).status !== 1;
  if (outOfSight) return unproven(`Git does not follow ${written}, so a change to it cannot be seen.`);

  const present = work.changes.pathsAfter().filter(isNamed);
  if (claim.action === 'removed' && present.length === 0) return unproven(`${written} was not there to begin with.`);
  if (present.some((file) => wasWritten(file, work))) return unproven(`${written} was written, but is as it was.`);
  // `Next.js` and `user.id` look like paths.
  if (present.length === 0 && !name.includes('/') && files.some((file) => file.after()?.includes(name))) {
    return unproven(`There is no file ${written}, though the change mentions that name.`);
  }
  return refuted(present.length > 0 ? `${written} has not changed ${work.since}.` : `There is no ${written}.`);
}

function wasWritten(file: string, { git, start, history }: Work): boolean {
  if (start.kind !== 'session' || history.arrivals) return false;
  const modified = ifPresent(() => lstatSync(path.join(git.folder, file)).mtimeMs) ?? 0;
  return Math.floor(modified) > Date.parse(start.snapshot.takenAt);
}

function checkSymbol(symbol: string, claim: ChangeClaim, files: readonly FileChange[], work: Work): Ruling {
  // `Cart.total()` is written as `total` where it is defined.
  const word = identifiersIn(symbol.replace(/\(.*/, '')).at(-1) ?? symbol;
  const candidates = files.filter((file) => claim.paths.length > 0 || !claim.code || roleOf(file.path) !== 'docs');
  const uses = candidates.map((file) => ({
    named: file.path.includes(word),
    before: occurrences(word, file.before()),
    after: occurrences(word, file.after()),
  }));
  if (claim.action === 'removed') {
    if (uses.some(({ before, after }) => after < before)) return proven(`\`${symbol}\` was removed.`);
    const remains = work.git.ask(['grep', '--quiet', '--untracked', '-wFe', word]) !== undefined;
    return remains ? refuted(`\`${symbol}\` is still there.`) : unproven(`\`${symbol}\` was not there to begin with.`);
  }
  const found = uses.some(({ named, before, after }) => named || after > 0 || (claim.action !== 'added' && before > 0));
  return found
    ? proven(`\`${symbol}\` is in the change.`)
    : missing(`\`${symbol}\` is in no file that has changed`, work);
}

function occurrences(word: string, text: string | undefined): number {
  return text?.includes(word) ? identifiersIn(text).filter((each) => each === word).length : 0;
}

function identifiersIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

function checkTestsAdded(files: readonly FileChange[], work: Work): Ruling {
  const gains = files.map(gainedTests);
  const grown = files.filter((_, index) => gains[index] === true);
  if (grown.length > 0) return proven(`Tests were added in ${pathsOf(grown)}.`);
  const edited = files.filter((_, index) => gains[index] === undefined);
  if (edited.length > 0) return unproven(`No new test or case was recognised in ${pathsOf(edited)}.`);
  return missing('No test has been added', work);
}

/** Refutes a claim by what is absent, unless the snapshot left something out, or the work was to undo earlier edits. */
function missing(what: string, work: Work): Ruling {
  const unseen = unseenPaths(work);
  if (unseen.length > 0) return unproven(`${what} ${work.since}, but ${listed(unseen)} could not be read.`);
  if (wasUndone(work)) return unproven(`${what} ${work.since}, but edits may have been made and undone.`);
  const hint = work.start.kind === 'head' ? ' For work that is committed, name where it began with --since.' : '';
  return refuted(`${what} ${work.since}.${hint}`);
}

function wasUndone({ start, changes, git }: Work): boolean {
  return start.kind === 'session' && start.lastTree === git.folder && changes.files.length === 0;
}

function pathsOf(files: readonly FileChange[]): string {
  return listed([...new Set(files.map((file) => file.path))]);
}
