import { isTestingRole, mixedTree, type Bench } from '../bench.js';
import type { Check, CheckKind, Receipt } from '../checks/index.js';
import type { FixClaim } from '../claims/index.js';
import { DEPENDENCY_FILE } from '../proofs/change-types.js';
import type { Run, Scratch } from '../runner.js';
import { roleOf } from '../tamper/paths.js';
import { diffTrees } from '../trees.js';
import { earlierTurns, type Work } from '../work.js';
import { checkAnyChange, filesTouched } from './change.js';
import { eachCheck } from './commands.js';
import { failsInNewTest, turnBeforeFix } from './earlier-fixes.js';
import { reproductionsOf, type Reproduction } from './reproduction.js';
import { combined, doubtful, proven, unproven, type Ruling } from './ruling.js';
import { blameFor, countsOf, lacksDependency, nameOf, noCheck, runAndBlame, runOnBaseline, rulingOn } from './runs.js';

/** Repairs that leave no trace in git. */
const OUTSIDE_THE_TREE =
  /\b(re(start|install|boot)\w*|install\w*|killed|killing|permissions?|caches?|environment|env|git|docker|locally)\b/i;

const CHECK_WORDS: readonly [CheckKind, RegExp][] = [
  ['lint', /lint|\b(clippy|ruff|rubocop)\b/i],
  ['typecheck', /\b(type\w*|tsc|mypy|pyright)\b/i],
  ['build', /\b(build|compil\w+)\b/i],
];

export interface FixContext {
  /** The message's `Repro:` line. */
  repro: string | undefined;
  /** Whether the whole suite is run anyway, for another claim. */
  suiteRuns: boolean;
}

/** A fix is proven by a reproduction that is red on the baseline and green now. */
export async function checkFix(claim: FixClaim, context: FixContext, work: Work, bench: Bench): Promise<Ruling> {
  if (claim.target === 'tests') return checkRepaired(bench.checks('tests'), bench) ?? noCheck('tests');
  const change = checkAnyChange(false, filesTouched(work), work);
  if (change.verdict === 'fail' && OUTSIDE_THE_TREE.test(claim.text)) return { ...change, verdict: 'incomplete' };
  if (claim.target === 'docs' || change.verdict !== 'pass') return change;
  if (claim.target === 'check') {
    const named = CHECK_WORDS.filter(([, words]) => words.test(claim.text)).flatMap(([kind]) => bench.checks(kind));
    return checkRepaired(named, bench) ?? change;
  }

  const turn = turnBeforeFix(claim, work);
  const reproductions = reproductionsOf(context.repro, bench);
  for (const reproduction of reproductions) {
    const ruling = await checkReproduction(reproduction, turn, work, bench);
    if (ruling) return ruling;
  }
  const seenRed = await mendedSinceSentBack(work, bench);
  if (seenRed) return seenRed;
  const bySuite = context.suiteRuns ? await turnedGreen(bench.checks('tests'), turn, work, bench) : undefined;
  if (bySuite) return bySuite;
  return reproductions.length > 0
    ? unproven('Nothing reproduces this bug: what is there to run passed already in an earlier turn.')
    : unproven('Nothing reproduces the bug: no test has changed, and there is no `Repro:` line.');
}

/** `turn` is the tree at which the turn before the fix ended. Undefined where the reproduction belongs to earlier work. */
async function checkReproduction(
  reproduction: Reproduction,
  turn: string | undefined,
  work: Work,
  bench: Bench,
): Promise<Ruling | undefined> {
  const { checks, files, fromAgent } = reproduction;
  const now = await eachCheck(checks, (check) => checkGreen(check, reproduction, work, bench));
  if (now.verdict !== 'pass') return now;

  // A new test may be for a fix that was made some turns ago, and the bug may have come in with any of them.
  const isInherited = turn !== undefined && !changedSince(turn, files, work);
  const pasts = isInherited ? [turn] : [turn ?? work.baseline, work.baseline, ...earlierTurns(work)];
  const attempts: Ruling[] = [];
  let showsEarlierFix = isInherited;
  for (const past of new Set(pasts)) {
    const scratch = beforeTheFix(past, files, work);
    if (scratch.tree === work.now.tree) continue;
    for (const check of checks) {
      const before = await bench.run(check, { fromAgent, scratch });
      const isOlderRed = turn !== undefined && past !== turn && before.outcome === 'failed' && !before.cause;
      if (isOlderRed && !(await failsInNewTest(before, past, turn, work, bench))) {
        showsEarlierFix = true;
        continue;
      }
      const ruling = await rulingOnRed(before, check, fromAgent, work, bench);
      if (ruling.verdict === 'pass') return { ...ruling, receipts: [...ruling.receipts, ...now.receipts] };
      attempts.push(ruling);
    }
  }
  const unknown = attempts.filter(({ verdict }) => verdict === 'incomplete');
  if (unknown.length > 0) return combined(unknown);
  if (showsEarlierFix) return undefined;
  return greenOnBoth(reproduction, [...combined(attempts).receipts, ...now.receipts], work, bench);
}

/** Whether the reproduction's files differ from that tree. */
function changedSince(tree: string, files: readonly string[], work: Work): boolean {
  return diffTrees(work.git, tree, work.now.tree).some(({ path }) => files.includes(path));
}

/** A past tree, with today's tests and the reproduction's own files. */
function beforeTheFix(past: string, files: readonly string[], work: Work): Scratch {
  const tree = mixedTree(work, past, work.now.tree, ({ path }) => files.includes(path) || isTestingRole(roleOf(path)));
  return { git: work.git, tree, label: 'the code before the fix' };
}

/** A failure counts as red only if the same kind of copy, with the fix in it, passes. Else the copy itself is at fault. */
async function rulingOnRed(before: Run, check: Check, fromAgent: boolean, work: Work, bench: Bench): Promise<Ruling> {
  if (before.outcome === 'passed') return doubtful('It passes without the fix.', [before]);
  if (before.outcome !== 'failed') {
    const ruling = rulingOn(before);
    return { ...ruling, reason: `On the code before the fix, the reproduction gave no result. ${ruling.reason}` };
  }
  const unfit = unproven(`${nameOf(check)} cannot run in a scratch copy, so its failure there proves nothing.`, [
    before,
  ]);
  if (before.cause === 'setup') return unfit;
  if (before.cause === 'compile' && check.kind === 'tests') {
    return unproven('The tests do not compile or load on the code before the fix, so they never reach the bug.', [
      before,
    ]);
  }
  const control = await bench.runControl(check, work, { fromAgent });
  if (control.outcome === 'not-run') return rulingOn(control);
  if (control.outcome !== 'passed') return unfit;
  return proven(`${nameOf(check)} fails without the fix${countsOf(before)}, and passes with it.`, [before]);
}

async function greenOnBoth(reproduction: Reproduction, receipts: Receipt[], work: Work, bench: Bench): Promise<Ruling> {
  const { checks, files, fromAgent } = reproduction;
  const paths = work.changes.files.map(({ path }) => path);
  const green = `${checks.map(nameOf).join(' and ')} passes with and without the change`;
  if (!fromAgent && paths.every((file) => roleOf(file) !== 'source')) {
    const repair = await turnedGreen(checks, undefined, work, bench);
    if (repair) return repair;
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

/** A reproduction that fails now refutes the fix, unless some of its tests turned green and the rest were red already. */
async function checkGreen(check: Check, { files, fromAgent }: Reproduction, work: Work, bench: Bench): Promise<Ruling> {
  const run = await bench.run(check, { fromAgent });
  const ruling = rulingOn(run);
  if (run.outcome !== 'failed') return ruling;
  if (run.cause === 'setup') return lacksDependency(run);
  const stillRed = { ...ruling, reason: `The reproduction is still red: ${ruling.reason}` };
  if (run.failedTests.length === 0 || !(await blameFor(run, check, bench)).isOld) return stillRed;
  const before = await bench.run(check, { optional: true, scratch: beforeTheFix(work.baseline, files, work) });
  const helped = before.outcome === 'failed' && before.failedTests.length > run.failedTests.length;
  return helped ? unproven(`${nameOf(check)} still has failures that the baseline had too.`, [run]) : stillRed;
}

/** The agent may mean the very failure that it was sent back for. */
async function mendedSinceSentBack({ start }: Work, bench: Bench): Promise<Ruling | undefined> {
  for (const failure of start.kind === 'session' ? start.failures : []) {
    const check = bench.checks(failure.kind).find((each) => nameOf(each) === nameOf(failure));
    const run = check && (await bench.run(check));
    if (run?.outcome === 'passed') return proven(`${nameOf(run)} failed earlier, and passes now.`, [failure, run]);
  }
  return undefined;
}

/** Proof from tests as the turn before the fix, or else the baseline, has them: they failed there, and pass now. */
async function turnedGreen(
  checks: readonly Check[],
  turn: string | undefined,
  work: Work,
  bench: Bench,
): Promise<Ruling | undefined> {
  for (const check of checks) {
    if ((await bench.run(check)).outcome !== 'passed') return undefined;
    const scratch = turn && { git: work.git, tree: turn, label: 'the code before the fix' };
    const before = await (scratch ? bench.run(check, { optional: true, scratch }) : runOnBaseline(check, bench));
    if (before?.outcome !== 'failed' || before.cause) continue;
    const ruling = await rulingOnRed(before, check, false, work, bench);
    if (ruling.verdict === 'pass') return ruling;
  }
  return undefined;
}

/** "I fixed the failing test", or a lint error, does not promise that nothing else fails. Undefined with no check. */
function checkRepaired(checks: readonly Check[], bench: Bench): Promise<Ruling> | undefined {
  if (checks.length === 0) return undefined;
  return eachCheck(checks, async (check) => {
    const { ruling, blame } = await runAndBlame(check, bench);
    if (!blame || blame.isNew) return ruling;
    const helpedNone = blame.isOld && blame.repaired.length === 0;
    return helpedNone ? ruling : { ...ruling, verdict: 'incomplete' };
  });
}
