import type { Attestation, LeaseEvent } from '../../../core/event.js';
import { compareTimes } from '../../../core/text.js';
import type { Verdict } from '../../../core/verdict.js';
import type { SessionRecords } from '../../../ledger/read.js';

/** A required proof, as the last check of a session found it. */
export interface ProofStory {
  name: string;
  status: string;
  verdict: Verdict;
  at: string;
  attestation: Attestation | undefined;
}

export interface LeaseStory {
  id: string;
  /** Absent for one that a person revoked. A lease that was never closed has not had its work checked. */
  verdict: Verdict | undefined;
  steps: (LeaseEvent & { at: string })[];
}

export function proofsOf({ records }: SessionRecords): ProofStory[] {
  const check = records.findLast((record) => record.type === 'verify' && record.proofs !== undefined);
  if (check?.type !== 'verify') return [];
  const attestations = records.filter((record) => record.type === 'attest').filter(({ seq }) => seq < check.seq);
  return (check.proofs ?? []).map(({ name, status }) => ({
    name,
    status,
    verdict: status === 'met' ? 'pass' : status === 'failed' ? 'fail' : 'incomplete',
    at: check.at,
    attestation: attestations.findLast(({ proof }) => proof === name),
  }));
}

/** A lease may be opened in one ledger and closed in another. */
export function leasesOf(ledgers: readonly SessionRecords[]): LeaseStory[] {
  const steps = ledgers.flatMap(({ records }) => records.filter((record) => record.type === 'lease'));
  const stories = new Map<string, LeaseStory>();
  for (const step of steps.sort((a, b) => compareTimes(a.at, b.at))) {
    const story = stories.get(step.lease) ?? { id: step.lease, verdict: undefined, steps: [] };
    story.steps.push(step);
    story.verdict = step.step === 'closed' ? 'pass' : step.step === 'revoked' ? undefined : 'incomplete';
    stories.set(step.lease, story);
  }
  return [...stories.values()];
}
