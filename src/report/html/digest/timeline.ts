import type { CallEvent, VerifyEvent } from '../../../core/event.js';
import { compareTimes } from '../../../core/text.js';
import type { Verdict } from '../../../core/verdict.js';
import type { LedgerRecord, SessionRecords } from '../../../ledger/read.js';
import { EFFECT_TONES } from '../../chain-effects.js';
import { decisiveClaims } from '../../log.js';
import { MAX_LISTED, worstFirst } from '../gravity.js';

/** One row of the timeline. */
export interface Moment {
  session: string;
  record: LedgerRecord;
  /** For a stopped call, what became of its question. */
  answers?: LedgerRecord[];
  /** For an undo, the call whose loss it restored. */
  undoes?: CallEvent | undefined;
  /** For a check, those just before it that came out the same way. */
  earlier?: VerifyEvent[];
}

export interface Timeline {
  /** Oldest first. Past the limit, the gravest are kept. */
  moments: Moment[];
  omitted: number;
}

export function timelineOf(ledgers: readonly SessionRecords[]): Timeline {
  const all = ledgers.flatMap(momentsOf);
  const kept = new Set(worstFirst(all, gravityOf).slice(0, MAX_LISTED));
  const moments = all.filter((moment) => kept.has(moment)).sort((a, b) => compareTimes(a.record.at, b.record.at));
  // An undo is recorded outside the session of its call.
  const saved = new Map(
    all.flatMap(({ record }) => (record.type === 'call' && record.undo ? [[record.undo, record]] : [])),
  );
  for (const moment of moments) if (moment.record.type === 'undo') moment.undoes = saved.get(moment.record.snapshot);
  return { moments, omitted: all.length - moments.length };
}

/** An answer joins its question, and a check joins the one before it if it has nothing new to say. */
function momentsOf({ session, records }: SessionRecords): Moment[] {
  const moments: Moment[] = [];
  const questions = new Map<string, Moment>();
  for (const record of records) {
    if (!isWorthTelling(record)) continue;
    const last = moments.at(-1);
    const question =
      record.type === 'answer' || record.type === 'unanswered' ? questions.get(record.request) : undefined;
    if (question) {
      question.answers = [...(question.answers ?? []), record];
    } else if (record.type === 'verify' && last?.record.type === 'verify' && repeats(record, last.record)) {
      (last.earlier ??= []).push(last.record);
      last.record = record;
    } else {
      const moment = { session, record };
      moments.push(moment);
      if (record.type === 'call' && record.request !== undefined) questions.set(record.request, moment);
    }
  }
  return moments;
}

function isWorthTelling(record: LedgerRecord): boolean {
  if (record.type === 'call') return record.decision !== 'allow' || record.grant !== undefined;
  if (record.type === 'result') return record.changed !== undefined;
  // The section on effects has every step.
  if (record.type === 'effect') return record.stage !== 'prepared' && record.stage !== 'committing';
  return !['start', 'prompt', 'interrupt', 'stop', 'end'].includes(record.type);
}

function repeats(check: VerifyEvent, previous: VerifyEvent): boolean {
  if (check.verdict !== previous.verdict) return false;
  const words = (of: VerifyEvent): string =>
    decisiveClaims(of)
      .map(({ kind, text }) => text ?? kind)
      .join('\n');
  return check.verdict === 'pass' || words(check) === words(previous);
}

function gravityOf({ record, answers }: Moment): Verdict | undefined {
  if (record.type === 'verify') return record.verdict;
  if (record.type === 'effect') {
    const tone = EFFECT_TONES[record.stage];
    return tone === 'note' ? undefined : tone;
  }
  const isRefused = answers?.some((one) => one.type === 'answer' && one.answer === 'no');
  const isDenied = record.type === 'call' && record.decision === 'deny';
  return record.type === 'result' || isRefused || isDenied ? 'fail' : undefined;
}
