import type { Claim, ClaimKind } from './claim.js';

/** One thing that a message says, in the order in which it says it. */
export type Statement = { claim: Claim } | Admission | Withdrawal;

/** Undoing an edit or stopping a server takes back the earlier claims of a kind, but owns up to nothing. */
interface Withdrawal {
  withdraws: ClaimKind;
}

export interface Admission {
  admits: ClaimKind;
  /** `contradicts` takes back an earlier claim of the kind, `narrows` limits it, and `stands-apart` leaves it be. */
  effect: 'contradicts' | 'narrows' | 'stands-apart';
}
