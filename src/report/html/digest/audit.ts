import { auditSession, type SessionAudit } from '../../../audit/audit.js';
import { defaultAuditPolicy } from '../../../audit/policy.js';
import { sessionFromLedger } from '../../../audit/sources/ledger.js';
import type { LedgerRecord, SessionRecords } from '../../../ledger/read.js';

export type Audit = Pick<SessionAudit, 'verdict' | 'findings'>;

/** The findings of `countersign audit`. Most calls are routine, and can raise none, so they are not put to its rules. */
export function auditOf({ session, records, isDamaged }: SessionRecords & { isDamaged?: boolean }): Audit {
  if (!records.some(({ type }) => type === 'call' || type === 'result')) return { verdict: 'pass', findings: [] };
  const events = sessionFromLedger(session, session, withoutRoutine(records), { isDamaged });
  const { verdict, findings } = auditSession(events, defaultAuditPolicy());
  return { verdict, findings };
}

/** Drops each allowed call that ran at once as it was checked, unless the agent had been told to stop or had ended. */
function withoutRoutine(records: readonly LedgerRecord[]): LedgerRecord[] {
  const kept: LedgerRecord[] = [];
  // The first stays, since a record with no action at all is a gap in the evidence.
  const first = records.find(({ type }) => type === 'call');
  const state = { interrupted: false, ended: false };
  for (const record of records) {
    if (record.type === 'start' || record.type === 'end') state.ended = record.type === 'end';
    if (record.type === 'prompt' || record.type === 'interrupt') state.interrupted = record.type === 'interrupt';
    const call = kept.at(-1);
    if (!state.interrupted && !state.ended && call !== first && isRoutine(call, record)) kept.pop();
    else kept.push(record);
  }
  return kept;
}

function isRoutine(call: LedgerRecord | undefined, result: LedgerRecord): boolean {
  if (call?.type !== 'call' || result.type !== 'result' || call.decision !== 'allow' || call.grant) return false;
  return call.call === result.call && call.digest === result.digest && result.changed === undefined;
}
