import { worst, type Verdict } from '../../core/verdict.js';
import type { Receipt } from '../checks/index.js';

/** What a checker makes of one claim. */
export interface Ruling {
  verdict: Verdict;
  /** A sentence or two, for the person and the agent alike. */
  reason: string;
  receipts: Receipt[];
  /** Why the proof has yet to be made. */
  obstacle?: Obstacle;
}

/** Those that the agent can remove come first. */
const OBSTACLES = [
  // The check cannot run while the agent waits.
  'deferred',
  // A required proof has no fresh attestation, and either anyone may give one or only a person.
  'needs-attestation',
  'needs-person',
  // No person has trusted the project.
  'untrusted',
] as const;

export type Obstacle = (typeof OBSTACLES)[number];

type MakeRuling = (reason: string, receipts?: Receipt[]) => Ruling;

function rulingOf(verdict: Verdict): MakeRuling {
  return (reason, receipts = []) => ({ verdict, reason, receipts });
}

export const proven: MakeRuling = rulingOf('pass');
export const refuted: MakeRuling = rulingOf('fail');
export const unproven: MakeRuling = rulingOf('incomplete');
export const doubtful: MakeRuling = rulingOf('suspect');

export const NO_BASELINE = 'There is no git baseline to compare with.';

export function noBaseline(): Ruling {
  return unproven(NO_BASELINE);
}

/** The worst of several rulings, with the reasons for that verdict and all the receipts. */
export function combined(rulings: readonly Ruling[]): Ruling {
  const verdict = worst(rulings.map((ruling) => ruling.verdict));
  const reasons = rulings.filter((ruling) => ruling.verdict === verdict).flatMap(({ reason }) => reason || []);
  const obstacle =
    verdict === 'incomplete' ? OBSTACLES.find((each) => rulings.some((ruling) => ruling.obstacle === each)) : undefined;
  return {
    verdict,
    reason: [...new Set(reasons)].join(' '),
    receipts: rulings.flatMap(({ receipts }) => receipts),
    ...(obstacle && { obstacle }),
  };
}

/** One after another, since checks may share files and ports. */
export async function ruleOnEach<T>(items: readonly T[], rule: (item: T) => Promise<Ruling>): Promise<Ruling> {
  const rulings: Ruling[] = [];
  for (const item of items) rulings.push(await rule(item));
  return combined(rulings);
}
