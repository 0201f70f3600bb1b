import type { ClaimRecord } from '../../core/event.js';
import { counted, listed } from '../../core/text.js';
import { agentSessions, readRecords, type LedgerRecord } from '../../ledger/read.js';
import type { Project } from '../../platform/project.js';
import { NO_BASELINE } from '../../verify/checkers/ruling.js';

/** What a session came to. */
export interface Tally {
  /** Calls that were held, and did not go on to get a yes. */
  stopped: number;
  /** A key for each of those that nobody has answered: denied, waiting, or refused by a program in the host. */
  unattended: string[];
  approved: number;
  /** The kinds of claim whose last check passed. */
  proven: string[];
  /** The claims whose last check did not. */
  unproven: ClaimRecord[];
  /** Ids of the questions that have had no answer. */
  unanswered: string[];
  /** Ids of the leases that it opened. */
  leases: string[];
}

/** Sessions in which nothing was done are passed over, but only so many. */
const SESSIONS_SEARCHED = 5;

export function tallyOf(records: readonly LedgerRecord[]): Tally {
  const held = new Map<string, string | undefined>();
  const answers = new Map<string, 'yes' | 'no'>();
  const refusedByProgram = new Set<string>();
  const claims = new Map<string, ClaimRecord[]>();
  const leases: string[] = [];
  let approved = 0;
  for (const record of records) {
    if (record.type === 'verify') {
      const ofKind = (kind: string): ClaimRecord[] => record.claims.filter((claim) => claim.kind === kind);
      for (const { kind } of record.claims) claims.set(kind, ofKind(kind));
    } else if (record.type === 'lease' && record.step === 'opened') leases.push(record.lease);
    else if (record.type === 'answer') {
      answers.set(record.request, record.answer);
      if (record.answer === 'no' && record.channel === 'host-prompt' && !record.person)
        refusedByProgram.add(record.request);
      else refusedByProgram.delete(record.request);
      // A yes at the terminal is counted when a call uses it, which may be in another session.
      if (record.answer === 'yes' && record.channel === 'host-prompt') approved++;
    } else if (record.type === 'call' && record.grant) {
      answers.set(record.grant.request, 'yes');
      approved++;
    } else if (record.type === 'call' && (record.decision === 'ask' || record.decision === 'deny'))
      held.set(record.request ?? record.digest, record.request);
  }
  const hasPassed = ({ verdict }: ClaimRecord): boolean => verdict === 'pass';
  return {
    stopped: [...held.keys()].filter((key) => answers.get(key) !== 'yes').length,
    unattended: [...held.keys()].filter((key) => !answers.has(key) || refusedByProgram.has(key)),
    approved,
    proven: [...claims].flatMap(([kind, ofKind]) => (ofKind.every(hasPassed) ? kind : [])),
    unproven: [...claims.values()].flat().filter((claim) => !hasPassed(claim)),
    unanswered: [...held.values()].flatMap((request) => (request && !answers.has(request) ? request : [])),
    leases,
  };
}

/** That of the latest session or run, other than `current`, in which something was done. */
export function lastTally(project: Project, current: string | undefined): (Tally & { session: string }) | undefined {
  const others = agentSessions(project).filter((key) => key !== current);
  for (const session of others.slice(-SESSIONS_SEARCHED).reverse()) {
    const records = readRecords(project, session);
    if (records.some(({ type }) => type === 'call' || type === 'verify')) return { session, ...tallyOf(records) };
  }
  return undefined;
}

/** A project that is not trusted, is not in git, or has no tests to run at a bare "Done.", leaves claims unproven every time. */
export function isRemarkable({ kind, verdict, obstacle, reason, receipts = [] }: ClaimRecord): boolean {
  if (reason === NO_BASELINE) return false;
  if (obstacle !== undefined) return obstacle !== 'untrusted';
  return kind !== 'done' || verdict !== 'incomplete' || receipts.length > 0;
}

/** "1 action stopped; proven: tests; unproven: fix; still open: lease-…". Empty if nothing happened. */
export function tallyInWords({ stopped, approved, proven, unproven }: Tally, open: readonly string[] = []): string {
  const lists = { proven, unproven: [...new Set(unproven.map(({ kind }) => kind))], 'still open': open };
  return [
    ...(stopped > 0 ? [`${counted(stopped, 'action')} stopped`] : []),
    ...(approved > 0 ? [`${counted(approved, 'action')} approved`] : []),
    ...Object.entries(lists).flatMap(([label, items]) => (items.length > 0 ? `${label}: ${listed(items, 5)}` : [])),
  ].join('; ');
}
