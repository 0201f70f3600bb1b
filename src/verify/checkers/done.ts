import type { Bench } from '../bench.js';
import type { Check } from '../checks/index.js';
import type { ClaimKind } from '../claims/index.js';
import { roleOf } from '../tamper/paths.js';
import { earlierTurns, pathsChangedSince, type Work } from '../work.js';
import { proven, ruleOnEach, unproven, type Ruling } from './ruling.js';
import { noCheck, runAndBlame, withoutUntested } from './runs.js';

/**
 * "Done" says that the work broke nothing. It is the weakest claim, so only a failure that the work caused refutes it,
 * and a check that is too slow for a hook is not forced on the agent.
 */
export async function checkDone(admissions: readonly ClaimKind[], bench: Bench): Promise<Ruling> {
  const { work } = bench;
  if (work && !changedCode(work)) return proven('No code has changed, so there is nothing to run.');

  const checks = checksOfDone(bench);
  if (checks.length === 0) return noCheck('tests');
  const needed = admissions.includes('tests') ? checks : await withoutUntested(checks, bench);
  const { obstacle, ...ruling } = await ruleOnEach(needed, async (check) => {
    if (admissions.includes(check.kind)) return unproven(`The message itself leaves the ${check.kind} open.`);
    const { ruling, blame } = await runAndBlame(check, bench);
    return blame && !blame.isNew ? { ...ruling, verdict: 'incomplete' } : ruling;
  });
  return obstacle === 'untrusted' ? { ...ruling, obstacle } : ruling;
}

export function checksOfDone(bench: Bench): Check[] {
  const usual = [...bench.checks('tests'), ...bench.checks('typecheck')];
  return usual.length > 0 ? usual : bench.checks('build');
}

/** An answer to a question does not reopen what an earlier turn did. */
function changedCode(work: Work): boolean {
  const differsFrom = (tree: string): boolean => pathsChangedSince(tree, work).some((file) => roleOf(file) !== 'docs');
  return work.nested.edited.length > 0 || [work.baseline, ...earlierTurns(work).slice(0, 1)].every(differsFrom);
}
