import { spotsOf, type Word } from '../words.js';
import { failure, omission } from './failures.js';
import { emptyRun, faultsEnded, noFaults, noObjection } from './negatives.js';
import { countdown, exitStatus, tally } from './numbers.js';
import type { Outcome, Rule } from './outcome.js';
import { selfCheck } from './self-checks.js';
import { approval, completion, success } from './successes.js';

const RULES: Rule[] = [
  emptyRun,
  countdown,
  tally,
  exitStatus,
  selfCheck,
  noFaults,
  faultsEnded,
  noObjection,
  approval,
  failure,
  success,
  completion,
  omission,
];

/** The first rule that recognises a predicate in the clause decides. */
export function findOutcome(words: Word[]): Outcome | undefined {
  const spots = spotsOf(words).filter(({ mood }) => mood !== 'unreal');
  for (const rule of RULES) {
    for (const spot of spots) {
      const outcome = rule(spot);
      if (outcome) return { ...outcome, index: spot.index };
    }
  }
  return undefined;
}
