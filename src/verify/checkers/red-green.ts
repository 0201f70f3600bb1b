import type { Bench } from '../bench.js';
import type { Check, Receipt } from '../checks/index.js';
import { DEPENDENCY_FILE } from '../proofs/change-types.js';
import type { Run, Scratch } from '../runner.js';
import { roleOf } from '../tamper/paths.js';
import { earlierTurns, isTesting, mixedTree, pathsChangedSince, type Work } from '../work.js';
import { failsInNewTest } from './earlier-fixes.js';
import type { Reproduction } from './reproduction.js';
import { combined, doubtful, proven, ruleOnEach, unproven, type Ruling } from './ruling.js';
import { blameFor, countsOf, lacksDependency, nameOf, runOnBaseline, rulingOn } from './runs.js';

/** The search for one fix's proof. */
export interface Trial {
  work: Work;
  bench: Bench;
  /** The tree at which the turn before the fix ended. Undefined where the fix dates from the baseline. */
  turn?: string | undefined;
  /** Whether a failure on the old code shows this fix, and not only another of the same message. */
  isOwn(failure: Receipt): boolean;
}

const BEFORE_THE_FIX = 'the code before the fix';

/** Green now, and red on some earlier code. Undefined where the reproduction belongs to another fix. */
export async function checkReproduction(reproduction: Reproduction, trial: Trial): Promise<Ruling | undefined> {
  const { checks, files, fromAgent } = reproduction;
  const { work, bench, turn } = trial;
  const now = await ruleOnEach(checks, (check) => checkGreen(check, reproduction, trial));
  if (now.verdict !== 'pass') return now;

  // A new test may be for a fix that was made some turns ago, and the bug may have come in with any of them.
  const isInherited = turn !== undefined && !changedSince(turn, files, work);
  const pasts = isInherited ? [turn] : [turn ?? work.baseline, work.baseline, ...earlierTurns(work)];
  const attempts: Ruling[] = [];
  let showsAnotherFix = isInherited;
  for (const past of new Set(pasts)) {
    const scratch = withTodaysTests(past, files, work);
    if (scratch.tree === work.now.tree) continue;
    for (const check of checks) {
      const before = await bench.run(check, { fromAgent, scratch });
      if (await isRedForAnotherFix(before, past, trial)) {
        showsAnotherFix = true;
        continue;
      }
      const ruling = await rulingOnOldCode(before, check, fromAgent, trial);
      if (ruling.verdict === 'pass') return { ...ruling, receipts: [...ruling.receipts, ...now.receipts] };
      attempts.push(ruling);
    }
  }
  const unknown = attempts.filter(({ verdict }) => verdict === 'incomplete');
  if (unknown.length > 0) return combined(unknown);
  if (showsAnotherFix) return undefined;
  return greenOnBoth(reproduction, [...combined(attempts).receipts, ...now.receipts], trial);
}

/** The agent may mean the very failure that it was sent back for. */
export async function mendedSinceSentBack(trial: Trial): Promise<Ruling | undefined> {
  const { work, bench } = trial;
  for (const failure of work.start.kind === 'session' ? work.start.failures : []) {
    const check = bench.checks(failure.kind).find((each) => nameOf(each) === nameOf(failure));
    // On the same tree, a pass shows only that the check is flaky.
    const mayBeMended = trial.isOwn(failure) && failure.treeDigest !== bench.treeDigest();
    const run = check && mayBeMended ? await bench.run(check) : undefined;
    if (run?.outcome === 'passed') return proven(`${nameOf(run)} failed earlier, and passes now.`, [failure, run]);
  }
  return undefined;
}

/** Proof from tests as the turn before the fix, or else the baseline, has them: they failed there, and pass now. */
export async function turnedGreen(checks: readonly Check[], trial: Trial): Promise<Ruling | undefined> {
  const { work, bench, turn } = trial;
  for (const check of checks) {
    if ((await bench.run(check)).outcome !== 'passed') return undefined;
    const scratch = turn && { git: work.git, tree: turn, label: BEFORE_THE_FIX };
    const before = await (scratch ? bench.run(check, { optional: true, scratch }) : runOnBaseline(check, work, bench));
    if (before.outcome !== 'failed' || before.cause || !trial.isOwn(before)) continue;
    const ruling = await rulingOnOldCode(before, check, false, trial);
    if (ruling.verdict === 'pass') return ruling;
  }
  return undefined;
}

/** A reproduction that fails now refutes the fix, unless some of its tests turned green and the rest were red already. */
async function checkGreen(check: Check, { files, fromAgent }: Reproduction, { work, bench }: Trial): Promise<Ruling> {
  const run = await bench.run(check, { fromAgent });
  const ruling = rulingOn(run);
  if (run.outcome !== 'failed') return ruling;
  if (run.cause === 'setup') return lacksDependency(run);
  const stillRed = { ...ruling, reason: `The reproduction is still red: ${ruling.reason}` };
  if (run.failedTests.length === 0 || !(await blameFor(run, check, bench)).isOld) return stillRed;
  const before = await bench.run(check, { optional: true, scratch: withTodaysTests(work.baseline, files, work) });
  const helped = before.outcome === 'failed' && before.failedTests.length > run.failedTests.length;
  return helped ? unproven(`${nameOf(check)} still has failures that the baseline had too.`, [run]) : stillRed;
}

async function isRedForAnotherFix(before: Run, past: string, trial: Trial): Promise<boolean> {
  const { work, bench, turn } = trial;
  if (before.outcome !== 'failed' || before.cause === 'setup') return false;
  if (before.cause === 'compile' && before.kind === 'tests') return false;
  if (!trial.isOwn(before)) return true;
  return turn !== undefined && past !== turn && !(await failsInNewTest(before, past, turn, work, bench));
}

/** A failure counts as red only if the same kind of copy, with the fix in it, passes. Else the copy itself is at fault. */
async function rulingOnOldCode(before: Run, check: Check, fromAgent: boolean, trial: Trial): Promise<Ruling> {
  if (before.outcome === 'passed') return doubtful('It passes without the fix.', [before]);
  if (before.outcome !== 'failed') {
    const ruling = rulingOn(before);
    return { ...ruling, reason: `On ${BEFORE_THE_FIX}, the reproduction gave no result. ${ruling.reason}` };
  }
  const receipts = [before];
  const unfit = `${nameOf(check)} cannot run in a scratch copy, so its failure there proves nothing.`;
  if (before.cause === 'setup') return unproven(unfit, receipts);
  if (before.cause === 'compile' && check.kind === 'tests') {
    return unproven(`The tests do not compile or load on ${BEFORE_THE_FIX}, so they never reach the bug.`, receipts);
  }
  const control = await trial.bench.runControl(check, trial.work, { fromAgent });
  if (control.outcome === 'not-run') return rulingOn(control);
  if (control.outcome !== 'passed') return unproven(unfit, receipts);
  return proven(`${nameOf(check)} fails without the fix${countsOf(before)}, and passes with it.`, receipts);
}

async function greenOnBoth(reproduction: Reproduction, receipts: Receipt[], trial: Trial): Promise<Ruling> {
  const { checks, files, fromAgent } = reproduction;
  const { work } = trial;
  const paths = work.changes.files.map(({ path }) => path);
  const green = `${checks.map(nameOf).join(' and ')} passes with and without the change`;
  if (!fromAgent && paths.every((file) => roleOf(file) !== 'source')) {
    const repairOfTests = await turnedGreen(checks, { ...trial, turn: undefined });
    if (repairOfTests) return repairOfTests;
  }
  // A scratch copy shares the installed dependencies, so it cannot show a fix that lies in them.
  if (paths.some((file) => roleOf(file) === 'setting' || DEPENDENCY_FILE.test(file))) {
    return unproven(`${green}, but the fix may lie in dependencies or settings, which both runs share.`, receipts);
  }
  const [lastTurn] = earlierTurns(work);
  const isFromEarlierTurn = lastTurn !== undefined && files.length > 0 && !changedSince(lastTurn, files, work);
  if (isFromEarlierTurn) return unproven('Nothing reproduces the bug: no test has changed in this turn.');
  return doubtful(`${green}, so it does not reproduce the bug.`, receipts);
}

/** A past tree, with today's tests and the reproduction's own files. */
function withTodaysTests(past: string, files: readonly string[], work: Work): Scratch {
  const tree = mixedTree(work, past, work.now.tree, (file) => files.includes(file) || isTesting(file));
  return { git: work.git, tree, label: BEFORE_THE_FIX };
}

function changedSince(tree: string, files: readonly string[], work: Work): boolean {
  return pathsChangedSince(tree, work).some((file) => files.includes(file));
}
