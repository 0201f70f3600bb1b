import type { VerifyEvent } from '../../../core/event.js';
import type { LedgerRecord, SessionRecords } from '../../../ledger/read.js';
import { notable, type Entry } from '../../log.js';
import { SEQUELS, titleOf } from './claims.js';

export interface Moment extends Entry {
  at: string;
  session: string;
  type: LedgerRecord['type'];
}

/** What `countersign log` shows, oldest first. An answer or an undo names the call that it is about. */
export function timelineOf(ledgers: readonly SessionRecords[]): Moment[] {
  const texts = new Map<string | undefined, string>();
  const told = ledgers.flatMap(({ session, records }) => {
    const entries: { session: string; record: LedgerRecord; entry: Entry }[] = [];
    for (const record of records) {
      const logged = notable(record);
      if (!logged) continue;
      const entry = record.type === 'verify' ? { ...logged, ...checkInBrief(record) } : logged;
      entries.push({ session, record, entry });
      if (record.type === 'call') for (const id of [record.request, record.undo]) if (id) texts.set(id, entry.text);
    }
    return entries;
  });
  const moments = told.map(({ session, record, entry }): Moment => {
    const about = texts.get(subjectOf(record));
    const { at, type } = record;
    return { ...entry, ...(about !== undefined && { text: about, details: [entry.text] }), at, session, type };
  });
  return moments.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
}

/** Its reasons and receipts stand with its claims. */
function checkInBrief({ claims, findings, outcome }: VerifyEvent): Pick<Entry, 'text' | 'details'> {
  const sequel = [findings.length > 0 && 'The tests were weakened.', outcome && SEQUELS[outcome]].filter(Boolean);
  return { text: [...new Set(claims.map(titleOf))].join(', '), details: sequel.length > 0 ? [sequel.join(' ')] : [] };
}

function subjectOf(record: LedgerRecord): string | undefined {
  if (record.type === 'undo') return record.snapshot;
  return record.type === 'answer' || record.type === 'unanswered' ? record.request : undefined;
}
