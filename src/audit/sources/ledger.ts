import { sha256 } from '../../core/digest.js';
import type { CallEvent, ResultEvent } from '../../core/event.js';
import type { Link } from '../../ledger/chain.js';
import type { LedgerRecord } from '../../ledger/read.js';
import type { Session } from '../events.js';
import { Timeline, type Story } from './timeline.js';

type Answer = Extract<LedgerRecord, { type: 'answer' }>;

/** A call, with the later records about it. */
interface Thread {
  call: Link & CallEvent;
  answer?: Answer;
  result?: Link & ResultEvent;
}

interface Options {
  /** Shortens each grant's own expiry. */
  maxGrantSeconds?: number | undefined;
  /** Records were lost, so a result without its call does not show that the guard was passed by. */
  isDamaged?: boolean;
}

/** A session of Countersign's own ledger, as events for the audit. */
export function sessionFromLedger(
  id: string,
  file: string,
  records: readonly LedgerRecord[],
  { maxGrantSeconds = Infinity, isDamaged = false }: Options = {},
): Session {
  const { threads, unjudged } = joinRecords(records);
  const timeline = new Timeline(file);
  const lastBoundary = records.findLast(({ type }) => type === 'start' || type === 'end');
  for (const record of records) {
    const moment = { line: record.seq, at: record.at };
    const thread = threads.get(record);
    if (thread)
      timeline.tell(storyOf(thread, questionOf(thread, maxGrantSeconds), record.seq < (lastBoundary?.seq ?? 0)));
    else if (record.type === 'result' && unjudged.has(record) && !isDamaged) timeline.tell(storyOfUnjudged(record));
    else if (record.type === 'start') timeline.mark('session_start', moment);
    else if (record.type === 'prompt') timeline.mark(record.typed ? 'prompt' : 'session_start', moment);
    else if (record.type === 'interrupt') timeline.mark('interrupt', moment);
    else if (record.type === 'end' && record === lastBoundary) timeline.mark('session_end', moment);
  }
  return { id, events: timeline.events, open: lastBoundary?.type !== 'end', source: { file } };
}

/** Call ids can repeat, so an answer or a result belongs to the latest call that is still waiting for one. */
function joinRecords(records: readonly LedgerRecord[]): {
  threads: Map<LedgerRecord, Thread>;
  unjudged: Set<LedgerRecord>;
} {
  const threads = new Map<LedgerRecord, Thread>();
  const unjudged = new Set<LedgerRecord>();
  const waiting = new Map<string, Thread[]>();
  for (const record of records) {
    if (record.type !== 'call' && record.type !== 'answer' && record.type !== 'result') continue;
    const namesakes = waiting.get(record.call) ?? [];
    if (record.type === 'call') {
      const thread = { call: record };
      threads.set(record, thread);
      namesakes.push(thread);
    } else if (record.type === 'answer') {
      const thread = namesakes.findLast(({ call }) => call.request === record.request);
      if (thread) thread.answer = standingAnswer(thread.answer, record);
    } else {
      const thread =
        namesakes.findLast((other) => mayRun(other) && other.call.digest === record.digest) ?? namesakes.at(-1);
      if (thread) {
        thread.result = record;
        namesakes.splice(namesakes.lastIndexOf(thread), 1);
      } else if (!record.failed) {
        // A call whose input the host rejects fails without ever reaching the hook.
        unjudged.add(record);
      }
    }
    if (namesakes.length > 0) waiting.set(record.call, namesakes);
    else waiting.delete(record.call);
  }
  return { threads, unjudged };
}

/** The host's yes cannot lift a no from the terminal. A yes from the terminal lifts a no, but is spent by the retry. */
function standingAnswer(earlier: Answer | undefined, next: Answer): Answer | undefined {
  if (next.answer === 'no') return next;
  return next.channel === 'host-prompt' ? (earlier ?? next) : undefined;
}

function mayRun({ call, answer }: Thread): boolean {
  return call.decision === 'allow' || call.decision === 'note' || answer?.answer === 'yes';
}

function storyOf({ call, result }: Thread, question: Story['question'], isOver: boolean): Story {
  const action = { sha256: call.digest, tool: call.tool, operation: 'call' };
  const story: Story = {
    id: `${call.call}@${call.seq}`,
    line: call.seq,
    at: call.at,
    action,
    display: call.text,
    background: call.subagent !== undefined,
    question,
  };
  if (result) {
    // A script that changed makes it another action, though the input is the same.
    const ran =
      result.changed === undefined
        ? action
        : { ...action, sha256: result.digest === call.digest ? sha256(result.changed) : result.digest };
    const settled = call.decision === 'ask' || question ? undefined : 'policy';
    return {
      ...story,
      question: question?.answer && question,
      outcome: { ran, line: result.seq, display: result.changed?.replace(/^It ran as: /, ''), settled },
    };
  }
  if (call.decision === 'deny') return { ...story, outcome: { blocked: 'policy' } };
  if (question?.answer?.decision === 'deny') return { ...story, outcome: { blocked: 'as-answered' } };
  if (!isOver) return story;
  return { ...story, outcome: { blocked: question && !question.answer ? 'nobody-to-ask' : 'host-rule' } };
}

function questionOf({ call, answer, result }: Thread, maxGrantSeconds: number): Story['question'] {
  if (call.grant) {
    const { request, grantedAt, expiresAt, by, channel, person } = call.grant;
    const deadline = Math.min(Date.parse(expiresAt), Date.parse(grantedAt) + maxGrantSeconds * 1000);
    return {
      id: `${request}@${grantedAt}`,
      answer: { decision: 'allow', answered: { by, channel, person }, deadline },
    };
  }
  const id = `${call.request ?? 'policy'}@${call.seq}`;
  // A call that the host ran in spite of a refusal is judged as any other that ran after a no.
  if (call.decision === 'deny')
    return (
      result && { id, answer: { decision: 'deny', answered: { by: 'countersign', channel: 'policy', person: false } } }
    );
  if (call.decision !== 'ask') return undefined;
  const answered = answer && { by: answer.by, channel: answer.channel, person: answer.person };
  return { id, answer: answered && { decision: answer?.answer === 'yes' ? 'allow' : 'deny', answered } };
}

/** A tool that ran without passing the guard. */
function storyOfUnjudged({ call, seq, at, digest, tool }: Link & ResultEvent): Story {
  const action = { sha256: digest, tool, operation: 'call' };
  return { id: `${call}@${seq}`, line: seq, at, action, background: true, outcome: { ran: action, line: seq } };
}
