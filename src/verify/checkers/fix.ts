import { counted } from '../../core/text.js';
import type { Bench } from '../bench.js';
import type { Check, CheckKind } from '../checks/index.js';
import type { FixClaim, Message } from '../claims/index.js';
import type { Work } from '../work.js';
import { checkAnyChange, filesTouched } from './change.js';
import { mayRepeatProvenFix, turnBeforeFix } from './earlier-fixes.js';
import { countedFixes, isNamedBy, separateFixes } from './fix-subjects.js';
import { checkReproduction, mendedSinceSentBack, turnedGreen, type Trial } from './red-green.js';
import { reproductionsOf } from './reproduction.js';
import { ruleOnEach, unproven, type Ruling } from './ruling.js';
import { noCheck, runAndBlame } from './runs.js';

/** Repairs that leave no trace in git. */
const OUTSIDE_THE_TREE =
  /\b(re(start|install|boot)\w*|install\w*|killed|killing|permissions?|caches?|environment|env|git|docker|locally)\b/i;

const CHECK_WORDS: readonly [CheckKind, RegExp][] = [
  ['lint', /lint|\b(clippy|ruff|rubocop)\b/i],
  ['typecheck', /\b(type\w*|tsc|mypy|pyright)\b/i],
  ['build', /\b(build|compil\w+)\b/i],
];

/** A fix needs a change. One of a test or a check also needs that to pass, and one of behaviour needs a reproduction. */
export async function checkFix(claim: FixClaim, message: Message, work: Work, bench: Bench): Promise<Ruling> {
  const change = checkAnyChange(false, filesTouched(work), work);
  // Undoing the edit that it was sent back for leaves no change.
  const undone = change.verdict === 'pass' ? undefined : await mendedSinceSentBack({ work, bench, isOwn: () => true });
  if (undone) return undone;
  if (claim.target === 'tests') {
    const checks = bench.checks('tests');
    const ruling = checks.length === 0 ? noCheck('tests') : await checkRepaired(checks, bench);
    // The cause may have been outside the tree, or the tests may never have failed.
    return ruling.verdict === 'pass' && change.verdict !== 'pass' ? unproven(change.reason, ruling.receipts) : ruling;
  }
  if (change.verdict === 'fail' && OUTSIDE_THE_TREE.test(claim.text)) return unproven(change.reason);
  if (claim.target === 'docs' || change.verdict !== 'pass') return change;
  if (claim.target === 'behaviour') return checkBehaviour(claim, message, work, bench);
  const named = CHECK_WORDS.filter(([, words]) => words.test(claim.text)).flatMap(([kind]) => bench.checks(kind));
  return named.length === 0 ? change : checkRepaired(named, bench);
}

/** Where a message claims several fixes, each needs a red test of its own. */
async function checkBehaviour(claim: FixClaim, message: Message, work: Work, bench: Bench): Promise<Ruling> {
  const fixes = separateFixes(message.claims);
  const stated = fixes.filter((fix) => fix.claim === claim);
  if (fixes.length < 2 || stated.length === 0) {
    const trial = { work, bench, turn: turnBeforeFix(claim.text, work), isOwn: (): boolean => true };
    const proof = await findProof(message, trial);
    return proof ? withCount(proof, claim, work) : unproven(whyNothingReproduces(message, bench));
  }
  return ruleOnEach(stated, async (fix) => {
    // A summary lists the fixes of several turns. There a test's name, and not its turn, tells whose it is.
    const turn = mayRepeatProvenFix(fix.text, work) ? undefined : turnBeforeFix(fix.text, work);
    const proof = await findProof(message, { work, bench, turn, isOwn: (failure) => isNamedBy(failure, fix, fixes) });
    const subject = stated.length > 1 ? fix.text : 'this one';
    return proof ?? unproven(`Several fixes are claimed, and no test that was red names ${subject}.`);
  });
}

/** "I fixed three bugs" needs three tests that were red, less the fixes that earlier turns have proven. */
function withCount(proof: Ruling, { text }: FixClaim, { start }: Work): Ruling {
  const claimed = countedFixes(text);
  const red = Math.max(1, new Set(proof.receipts.flatMap(({ failedTests }) => failedTests)).size);
  const earlier = start.kind === 'session' ? start.fixes.length : 0;
  if (proof.verdict !== 'pass' || red + earlier >= claimed) return proof;
  return unproven(
    `${claimed} fixes are claimed, and only ${counted(red, 'test')} failed without them.`,
    proof.receipts,
  );
}

/** Looks for something that was red before the fix, and is green now. */
async function findProof({ repro, claims }: Message, trial: Trial): Promise<Ruling | undefined> {
  for (const reproduction of reproductionsOf(repro, trial.bench)) {
    const ruling = await checkReproduction(reproduction, trial);
    if (ruling) return ruling;
  }
  const suiteRunsAnyway = claims.some((claim) => claim.kind === 'tests' && claim.scope === 'all');
  return (await mendedSinceSentBack(trial)) ?? turnedGreen(suiteRunsAnyway ? trial.bench.checks('tests') : [], trial);
}

function whyNothingReproduces({ repro }: Message, bench: Bench): string {
  return reproductionsOf(repro, bench).length > 0
    ? 'Nothing reproduces this bug: what is there to run passed already in an earlier turn.'
    : 'Nothing reproduces the bug: no test has changed, and there is no `Repro:` line.';
}

/** "I fixed the failing test", or a lint error, does not promise that nothing else fails. */
function checkRepaired(checks: readonly Check[], bench: Bench): Promise<Ruling> {
  return ruleOnEach(checks, async (check) => {
    const { ruling, blame } = await runAndBlame(check, bench);
    if (!blame || blame.isNew) return ruling;
    const helpedNone = blame.isOld && blame.repaired.length === 0;
    return helpedNone ? ruling : { ...ruling, verdict: 'incomplete' };
  });
}
