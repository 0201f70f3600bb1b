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

/** Rust, Python's doctests and Vitest keep tests inside source files. */
const INLINE_TEST = /^\s*(#\[(\w+::)*\w*test\w*\b|>>> |(it|test)\(|def test_)/;
const COMMENT = /^\s*(\/\/|\/?\*|#(?!\[)|$)/;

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
  const turns = work.history.arrivals ? [] : earlierTurns(work);
  return [...work.changes.files, ...turns.flatMap((tree) => changesBetween(work.git, tree, work.now.tree).files)];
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
  if (touched.length > 0) return proven(`${written} changed.`);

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
  const word =
    symbol
      .replace(/\(.*/, '')
      .match(/[\p{L}\p{N}_]+/gu)
      ?.at(-1) ?? symbol;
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
  return text?.includes(word) ? text.split(/[^\p{L}\p{N}_]+/u).filter((each) => each === word).length : 0;
}

function checkTestsAdded(files: readonly FileChange[], work: Work): Ruling {
  const grown = files.filter(gainedTests);
  return grown.length > 0 ? proven(`Tests were added in ${pathsOf(grown)}.`) : missing('No test has been added', work);
}

function gainedTests(file: FileChange): boolean {
  const role = roleOf(file.path);
  if (role === 'test' || role === 'support') return addedLines(file).some((line) => !COMMENT.test(line));
  if (role !== 'source') return false;
  // A runner may find tests under a name that `roleOf` does not know.
  return /test|spec/i.test(path.basename(file.path)) || hasInlineTests(file);
}

function hasInlineTests(file: FileChange): boolean {
  const count = (text: string = ''): number => text.split('\n').filter((line) => INLINE_TEST.test(line)).length;
  return count(file.after()) > count(file.before());
}

function addedLines(file: FileChange): string[] {
  const before = new Set(file.before()?.split('\n'));
  return (file.after()?.split('\n') ?? []).filter((line) => !before.has(line));
}

/** Refutes a claim by what is absent, unless the snapshot left something out. */
function missing(what: string, work: Work): Ruling {
  const unseen = unseenPaths(work);
  if (unseen.length > 0) return unproven(`${what} ${work.since}, but ${listed(unseen)} could not be read.`);
  const hint = work.start.kind === 'head' ? ' For work that is committed, name where it began with --since.' : '';
  return refuted(`${what} ${work.since}.${hint}`);
}

function pathsOf(files: readonly FileChange[]): string {
  return listed([...new Set(files.map((file) => file.path))]);
}
