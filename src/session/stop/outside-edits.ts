import { lstatSync } from 'node:fs';
import path from 'node:path';
import { readRecords, type LedgerRecord } from '../../ledger/read.js';
import { ifPresent } from '../../platform/files.js';
import type { Editor } from '../../verify/work.js';
import { filesWritten } from '../authorship/index.js';
import type { Session } from '../session.js';

/*
 * Nothing shows who saved a file, but the file system shows when, and the ledger shows when the agent's tools ran.
 * A program that the agent left running looks like a person here, so `outside` may spare the agent, but proves nothing.
 */

/** In epoch milliseconds. */
interface Period {
  from: number;
  to: number;
}

interface Timeline {
  /** In which a tool of the agent's may have been running. */
  calls: Period[];
  /** In which the ledger would show such a tool. */
  watched: Period[];
  /** When the work was verified. */
  verified: number[];
}

/** A file system's clock runs a little behind the system's. */
const CLOCK_SLACK_MS = 20;
const TURN_BOUNDARIES = new Set(['start', 'prompt', 'stop', 'interrupt', 'end']);

/** Tells who last changed one of the project's paths. Any doubt makes it the agent. Nothing is read until it is asked. */
export function editorsIn(session: Session): (name: string) => Editor {
  let timeline: Timeline | undefined;
  let written: Set<string> | undefined;
  return (name) => {
    const { calls, watched, verified } = (timeline ??= timelineOf(readRecords(session.project, session.key)));
    const file = path.join(session.project.root, name);
    const { changed, exists } = lastChangeOf(file);
    const wasIdleSince = (from: number): boolean =>
      !calls.some((call) => call.from - CLOCK_SLACK_MS <= changed && from <= call.to);
    if (!watched.some(({ from, to }) => from <= changed && changed < to) || !wasIdleSince(changed)) return 'agent';

    const isAgentsToo = (written ??= new Set(filesWritten(session))).has(file);
    if (exists && !isAgentsToo) return 'outside';
    // A later save hides the agent's edit, and a folder's time may be later than a deletion in it.
    if (!wasIdleSince(verified.findLast((at) => at <= changed) ?? 0)) return 'agent';
    return isAgentsToo ? 'both' : 'outside';
  };
}

/** No program can set `ctime`. A deletion shows in that of the folder. */
function lastChangeOf(file: string): { changed: number; exists: boolean } {
  const changed = ifPresent(() => lstatSync(file).ctimeMs);
  if (changed !== undefined) return { changed, exists: true };
  return { changed: lastChangeOf(path.dirname(file)).changed, exists: false };
}

function timelineOf(records: readonly LedgerRecord[]): Timeline {
  const verified = records.filter(({ type }) => type === 'verify').map(timeOf);
  return { calls: callPeriods(records), watched: watchedPeriods(records), verified };
}

/** A call that never reports back lasts until its turn ends. One that starts a subagent gives way to the subagent's own. */
function callPeriods(records: readonly LedgerRecord[]): Period[] {
  const periods: Period[] = [];
  const running = new Map<string, Period & { mayDelegate: boolean }>();
  const finish = (call: string, record: LedgerRecord): void => {
    const period = running.get(call);
    if (period) period.to = timeOf(record);
    running.delete(call);
  };
  for (const record of records) {
    if (record.type === 'call') {
      const isSubagents = record.subagent !== undefined;
      for (const [call, { mayDelegate }] of running) if (isSubagents && mayDelegate) finish(call, record);
      if (record.decision === 'deny') continue;
      const period = { from: timeOf(record), to: Infinity, mayDelegate: !isSubagents && record.programs.length === 0 };
      periods.push(period);
      running.set(record.call, period);
    } else if (record.type === 'result' || (record.type === 'answer' && record.answer === 'no')) {
      finish(record.call, record);
    } else if (['stop', 'interrupt', 'end'].includes(record.type)) {
      for (const call of running.keys()) finish(call, record);
    }
  }
  return periods;
}

/** The waits for a prompt, and the turns in which a finished call shows that the host reports the agent's tools. */
function watchedPeriods(records: readonly LedgerRecord[]): Period[] {
  const periods: Period[] = [];
  let opening: LedgerRecord | undefined;
  let hasResult = false;
  for (const record of records) {
    hasResult ||= record.type === 'result';
    if (!TURN_BOUNDARIES.has(record.type)) continue;
    const wasWaiting = opening?.type !== 'prompt' && (record.type === 'prompt' || record.type === 'start');
    if (opening && (hasResult || wasWaiting)) periods.push({ from: timeOf(opening), to: timeOf(record) });
    [opening, hasResult] = [record, false];
  }
  return opening && hasResult ? [...periods, { from: timeOf(opening), to: Infinity }] : periods;
}

function timeOf({ at }: LedgerRecord): number {
  return Date.parse(at);
}
