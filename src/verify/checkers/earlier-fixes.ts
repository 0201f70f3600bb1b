import { isTestingRole, mixedTree, type Bench } from '../bench.js';
import type { Receipt } from '../checks/index.js';
import type { FixClaim } from '../claims/index.js';
import { roleOf } from '../tamper/paths.js';
import { diffTrees } from '../trees.js';
import type { Work } from '../work.js';
import { ofTests } from './reproduction.js';

/** Words that do not tell one fix from another. */
const COMMON_WORDS = new Set(
  `fix fixed fixes resolved solved repaired corrected bug bugs issue issues problem error the and that this with for was
  were are has have been now also too both all not when from test tests pass added`.split(/\s+/),
);
const STEM_LENGTH = 4;

/**
 * The tree at which an earlier turn ended just before the claimed fix, or undefined if the fix dates from the baseline.
 * Turns with the same code as now are passed over, since a summary may repeat their claim, unless another fix accounts for them.
 */
export function turnBeforeFix(claim: FixClaim, work: Work): string | undefined {
  if (work.start.kind !== 'session') return undefined;
  const { turns, fixes = [] } = work.start;
  const isAnotherFix =
    !fixes.some(({ text }) => mayBeSameFix(text, claim.text)) && fixes.some(({ tree }) => hasPresentCode(tree, work));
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
  const tree = mixedTree(work, past, turn, ({ path }) => isTestingRole(roleOf(path)));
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

/** Two sentences are about different fixes only if each names a subject, and they share no word of it. */
function mayBeSameFix(one: string, other: string): boolean {
  const [first, second] = [subjectOf(one), subjectOf(other)];
  return first.length === 0 || second.length === 0 || first.some((stem) => second.includes(stem));
}

function subjectOf(sentence: string): string[] {
  const words = sentence.toLowerCase().match(/[\p{L}\d]{3,}/gu) ?? [];
  return words.filter((word) => !COMMON_WORDS.has(word)).map((word) => word.slice(0, STEM_LENGTH));
}
