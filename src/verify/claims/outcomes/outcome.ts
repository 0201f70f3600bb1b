import type { CheckKind } from '../commands.js';
import { lexicon } from '../lexicon.js';
import type { Spot } from '../words.js';

/** What a clause says of how a check went. */
export interface Outcome {
  result: 'passed' | 'failed' | 'not-run';
  /** Where the predicate starts. */
  index: number;
  /** The check that the predicate implies when no other is named, as "compiles" does the build. */
  implies?: CheckKind | undefined;
  /** Whether the check may follow the predicate, as in "passes lint" and "no type errors". */
  takesObject?: boolean;
}

export type Rule = (spot: Spot) => Omit<Outcome, 'index'> | undefined;

export const PASS_VERBS = lexicon('pass passes passed passing succeed succeeds succeeded succeeding');
export const PASS_STATES = lexicon(`
  green clean cleanly ok okay fine good happy successful successfully success satisfied quiet silent works working`);
export const PASS_WORDS = lexicon(PASS_VERBS, PASS_STATES);
export const FAIL_WORDS = lexicon(
  'fail fails failing failed red broke broken breaks breaking erroring crashes crashed complains hangs',
);
export const FAULTS = lexicon(`
  error errors failure failures fail failed failing issue issues warning warnings problem problems offense offenses
  offences violations objections complaint complaints findings diagnostics hitch trouble`);
export const TROUBLE = lexicon(FAULTS, FAIL_WORDS);

export function passedIf(succeeded: boolean, { mood }: Spot): Outcome['result'] {
  return succeeded && mood === 'fact' ? 'passed' : 'failed';
}

/** "Got it to build" reports, where "to build it, run make" does not. */
export const ACHIEVING = lexicon('got get continue continues back able managed');
