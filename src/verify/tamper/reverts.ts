import { structuredPatch } from 'diff';
import { isCountersignError } from '../../core/errors.js';
import type { Git } from '../../platform/git.js';
import { changesBetween, type ChangeSet, type FileChange } from '../changes.js';
import { roleOf } from './paths.js';
import { oldPathOf } from './read.js';

/** How many commits back a reverted one is looked for, and how many of those are read. */
const MAX_COMMITS = 1000;
const MAX_CANDIDATES = 20;
/** Comparing two texts takes time by the square of their difference. */
const MAX_EDITED_LINES = 1000;
/** A line that no text holds. It stands at both ends of a file, so that an edit there has context on each side. */
const EDGE = '\0';

/** Where the commits that a change may revert are found. */
export interface History {
  git: Git;
  head?: string;
}

/** Two versions of one file. */
interface Edit {
  before: string | undefined;
  after: string | undefined;
}

/** One stretch of an edit, as whole lines before and after. */
interface Hunk {
  old: string;
  current: string;
}

/**
 * The same change, from a baseline without the commits that it reverts, or undefined if it reverts none.
 * A commit is reverted when it changed the source, and every edit that it made there is undone.
 */
export function withoutReverts(changes: ChangeSet, history: History): ChangeSet | undefined {
  let { files } = changes;
  for (const commit of candidateCommits(files, history)) {
    const edits = editsOf(commit, history.git);
    if (isReverted(edits, files)) files = files.map((file) => withBaselineBefore(edits, file));
  }
  return files === changes.files ? undefined : { ...changes, files };
}

const isSource = (path: string): boolean => roleOf(path) === 'source';

/** The recent commits that changed source files, and only ones that have changed again. Newest first. */
function candidateCommits(files: readonly FileChange[], { git, head = 'HEAD' }: History): string[] {
  const sources = new Set(files.map(oldPathOf).filter(isSource));
  if (sources.size === 0) return [];
  const ordinary = ['--min-parents=1', '--max-parents=1', `--max-count=${MAX_COMMITS}`];
  // With no commit yet, or in a clone that lacks old trees, there is no history to ask.
  const log = git.ask(['log', ...ordinary, '--format=%x01%H', '--name-only', '--no-renames', '-z', head, '--']) ?? '';
  const commits = log.split('\u0001').flatMap((entry) => {
    const [commit = '', ...paths] = entry.split(/\0\n?/);
    const touched = paths.filter(isSource);
    return touched.length > 0 && touched.every((path) => sources.has(path)) ? [commit] : [];
  });
  return commits.slice(0, MAX_CANDIDATES);
}

/** A partial clone may lack a commit's files. It then counts as no revert, and the findings stand. */
function editsOf(commit: string, git: Git): FileChange[] {
  try {
    return changesBetween(git, `${commit}^`, commit).files.map((file) => {
      const [before, after] = [file.before(), file.after()];
      return { ...file, before: () => before, after: () => after };
    });
  } catch (error) {
    if (isCountersignError(error) && error.code === 'git') return [];
    throw error;
  }
}

function isReverted(edits: readonly FileChange[], files: readonly FileChange[]): boolean {
  const sourceEdits = edits
    .filter(({ path }) => isSource(path))
    .map((edit) => ({ made: sourceOf(edit), now: sourceOf(files.find((file) => oldPathOf(file) === edit.path)) }))
    .filter(({ made }) => made.before !== made.after);
  return sourceEdits.length > 0 && sourceEdits.every(({ made, now }) => isRestored(made, now) || isMirrored(made, now));
}

/** Each place that the commit edited reads again as it did before, whatever else changed in the file. */
function isRestored(made: Edit, now: Edit): boolean {
  const [baseline, present] = [framed(now.before), framed(now.after)];
  const isUndone = ({ old, current }: Hunk): boolean =>
    baseline.includes(current) && !present.includes(current) && present.includes(old);
  return hunksOf(made, 2)?.every(isUndone) ?? false;
}

/** Later commits may have changed the lines around. Then the change must be the commit's opposite, and no more. */
function isMirrored(made: Edit, now: Edit): boolean {
  const [ofCommit, ofOpposite] = [made, { before: now.after, after: now.before }].map((edit) => {
    const hunks = hunksOf(edit, 0);
    const linesOf = (side: keyof Hunk): string[] | undefined =>
      hunks?.flatMap((hunk) => hunk[side].split('\n').filter(Boolean)).sort();
    return hunks && JSON.stringify([linesOf('old'), linesOf('current')]);
  });
  return ofCommit !== undefined && ofCommit === ofOpposite;
}

/** Deleting a test from a Rust source file reverts no source. */
function sourceOf(file: FileChange | undefined): Edit {
  const withoutTests = (text: string = ''): string => text.split(/^#\[cfg\(test\)\]\s+mod \w+ \{/m)[0] ?? '';
  return { before: withoutTests(file?.before()), after: withoutTests(file?.after()) };
}

/** Takes a commit's edits out of the baseline's version of a file, as far as that still holds them. */
function withBaselineBefore(edits: readonly FileChange[], file: FileChange): FileChange {
  const edit = edits.find(({ path }) => path === oldPathOf(file));
  if (!edit || file.before() === undefined) return file;
  let text = framed(file.before());
  // Later commits may have put tests right beside this one's, so each edit is also tried without its context.
  for (const context of [2, 0]) {
    for (const { old, current } of hunksOf({ before: edit.before(), after: edit.after() }, context) ?? []) {
      const sides = text.split(current);
      if (sides.length === 2) text = sides.join(old);
    }
  }
  const baseline = text.slice(`\n${EDGE}\n`.length, -`${EDGE}\n`.length);
  return { ...file, before: () => baseline };
}

/** Undefined where the texts differ too much to compare. */
function hunksOf({ before, after }: Edit, context: number): Hunk[] | undefined {
  const options = { context, maxEditLength: MAX_EDITED_LINES };
  return structuredPatch('', '', framed(before), framed(after), '', '', options)?.hunks.map(({ lines }) => {
    const without = (sign: string): string =>
      ['', ...lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1)), ''].join('\n');
    return { old: without('+'), current: without('-') };
  });
}

function framed(text: string = ''): string {
  return `\n${EDGE}\n${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${EDGE}\n`;
}
