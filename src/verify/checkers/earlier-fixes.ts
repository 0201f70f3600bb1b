import type { Bench } from '../bench.js';
import type { Receipt } from '../checks/index.js';
import { roleOf } from '../tamper/paths.js';
import { diffTrees } from '../trees.js';
import { isTesting, mixedTree, type Work } from '../work.js';
import { mayBeSameFix, restates } from './fix-subjects.js';
import { ofTests } from './reproduction.js';

/** Whether an earlier turn has proven what may be the same fix. */
export function mayRepeatProvenFix(sentence: string, { start }: Work): boolean {
  return start.kind === 'session' && start.fixes.some(({ text }) => mayBeSameFix(text, sentence));
}

/**
 * The tree at which an earlier turn ended just before the claimed fix, or undefined if the fix dates from the baseline.
 * Turns with the same code as now are passed over, since a summary may repeat their claim, unless another fix accounts for them.
 */
export function turnBeforeFix(sentence: string, work: Work): string | undefined {
  if (work.start.kind !== 'session') return undefined;
  const { turns, fixes } = work.start;
  // A summary after other work still means the fix that was proven, whose tests are run again.
  if (fixes.some(({ text }) => restates(sentence, text))) return undefined;
  const isAnotherFix = !mayRepeatProvenFix(sentence, work) && fixes.some(({ tree }) => hasPresentCode(tree, work));
  return turns.find((tree) => isAnotherFix || !hasPresentCode(tree, work));
}

/** Whether a failure on `past` takes in a test that was written since `turn`, and so not for an earlier fix. */
export async function failsInNewTest(
  failure: Receipt,
  past: string,
  turn: string,
  work: Work,
  bench: Bench,
): Promise<boolean> {
  const changed = new Set(bench.changedTests());
  const earlier = diffTrees(work.git, work.baseline, turn).filter(({ path, to }) => to && changed.has(path));
  const files = earlier.map(({ path }) => path);
  const tree = mixedTree(work, past, turn, isTesting);
  const scratch = { git: work.git, tree, label: "the old code, with an earlier turn's tests" };
  const failedBefore: string[] = [];
  for (const run of await bench.runAll(ofTests(files, bench)?.checks ?? [], { scratch })) {
    if (run.outcome === 'passed') continue;
    if (run.outcome !== 'failed' || run.failedTests.length === 0) return false;
    failedBefore.push(...run.failedTests);
  }
  return failedBefore.length === 0 || failure.failedTests.some((test) => !failedBefore.includes(test));
}

/** Tests, docs and new files of no known role, such as a test run's reports, are not code. */
function hasPresentCode(tree: string, { git, now, changes }: Work): boolean {
  const added = new Set(changes.files.filter(({ status }) => status === 'added').map(({ path }) => path));
  return diffTrees(git, tree, now.tree).every(({ path }) => {
    const role = roleOf(path);
    return role === 'other' ? added.has(path) : role !== 'source' && role !== 'setting';
  });
}
