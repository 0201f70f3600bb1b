import { worst, type Verdict } from '../../core/verdict.js';
import type { Receipt } from '../checks/index.js';

/** What a checker makes of one claim. */
export interface Ruling {
  verdict: Verdict;
  /** A sentence or two, for the person and the agent alike. */
  reason: string;
  receipts: Receipt[];
  /** Why a check has yet to run. */
  obstacle?: Obstacle;
}

/** `deferred`: it cannot run while the agent waits. `untrusted`: no person has trusted the project. */
export type Obstacle = 'deferred' | 'untrusted';

type MakeRuling = (reason: string, receipts?: Receipt[]) => Ruling;

function rulingOf(verdict: Verdict): MakeRuling {
  return (reason, receipts = []) => ({ verdict, reason, receipts });
}

export const proven: MakeRuling = rulingOf('pass');
export const refuted: MakeRuling = rulingOf('fail');
export const unproven: MakeRuling = rulingOf('incomplete');
export const doubtful: MakeRuling = rulingOf('suspect');

export function noBaseline(): Ruling {
  return unproven('There is no git baseline to compare with.');
}

/** The worst of several rulings, with the reasons for that verdict and all the receipts. */
export function combined(rulings: readonly Ruling[]): Ruling {
  const verdict = worst(rulings.map((ruling) => ruling.verdict));
  const reasons = rulings.filter((ruling) => ruling.verdict === verdict).map(({ reason }) => reason);
  const obstacle = verdict === 'incomplete' ? rulings.find((ruling) => ruling.obstacle)?.obstacle : undefined;
  return {
    verdict,
    reason: [...new Set(reasons)].join(' '),
    receipts: rulings.flatMap(({ receipts }) => receipts),
    ...(obstacle && { obstacle }),
  };
}
