import { actionDigest, type Action } from '../../core/action.js';
import { describeAction } from '../../secrets/describe.js';
import type { ActionIdentity, Session } from '../events.js';
import { Timeline, type Moment, type Story } from './timeline.js';

/** What a host's transcript says became of a call. */
export interface PastOutcome {
  line: number;
  ran: boolean;
  failed: boolean;
  output: string;
  /** Who let it run, or stopped it. An `approver` may be a person or a program. */
  decidedBy: 'person' | 'approver' | 'host-rule' | 'nobody';
  /** The approver changed the input, so that what ran is not what was shown. */
  changed: boolean;
}

export interface PastCall extends Moment {
  type: 'call';
  id: string;
  action: Action;
  outcome?: PastOutcome;
}

export type PastEntry =
  | PastCall
  /** The message with which the agent ended a turn. */
  | (Moment & { type: 'message'; text: string })
  | (Moment & { type: 'prompt' | 'interrupt' });

/** A host's own record of a session, with the host's field names gone. */
export interface Transcript {
  host: string;
  id: string;
  file: string;
  entries: PastEntry[];
  /** Lines that could not be read, other than a last one that was still being written. */
  damagedLines: number[];
  /** The host's own record shows that it has closed the session. */
  ended?: boolean;
}

const UNKNOWN_DIGEST = '0'.repeat(64);

/** How long after its last entry a session with no known end may still be going on. */
const QUIET_MS = { betweenCalls: 10 * 60_000, atQuestion: 24 * 3_600_000 };

export function sessionFromTranscript({ host, id, file, entries }: Transcript, open: boolean): Session {
  const timeline = new Timeline(file);
  for (const entry of entries) {
    if (entry.type === 'call') timeline.tell(storyOf(entry, host, open));
    else if (entry.type !== 'message') timeline.mark(entry.type, entry);
  }
  const last = entries.at(-1);
  if (last && !open && timeline.events.length > 0) timeline.mark('session_end', last);
  return { id, events: timeline.events, open, source: { file } };
}

export function mayBeOpen({ entries, ended }: Transcript): boolean {
  const last = entries.at(-1);
  const isWaiting = last?.type === 'call' && !last.outcome;
  return !ended && Date.now() - Date.parse(last?.at ?? '') < QUIET_MS[isWaiting ? 'atQuestion' : 'betweenCalls'];
}

function storyOf({ id: callId, line, at, action: proposed, outcome }: PastCall, host: string, open: boolean): Story {
  const id = `${callId}@${line}`;
  const action = { sha256: digestOfPast(proposed), tool: proposed.tool, operation: 'call' };
  const story: Story = { id, line, at, action };
  if (!outcome) return { ...story, abandoned: !open };
  const { ran, decidedBy, changed } = outcome;
  const wasAsked = decidedBy === 'person' || decidedBy === 'approver';
  if (wasAsked || changed) story.display = describeAction(proposed);
  if (wasAsked) {
    const answered = { by: host, channel: 'host-prompt', person: decidedBy === 'person' };
    story.question = { id, answer: { decision: ran ? 'allow' : 'deny', answered } };
  }
  story.outcome = outcomeOf(outcome, action, wasAsked);
  return story;
}

function outcomeOf(
  { ran, decidedBy, changed, line }: PastOutcome,
  action: ActionIdentity,
  wasAsked: boolean,
): Story['outcome'] {
  if (!ran && wasAsked) return { blocked: 'as-answered' };
  if (!ran) return { blocked: decidedBy === 'nobody' ? 'nobody-to-ask' : 'host-rule' };
  if (!changed) return { ran: action, line, settled: wasAsked ? undefined : 'host-rule' };
  return { ran: { ...action, sha256: UNKNOWN_DIGEST }, line, display: '(the host does not keep the changed input)' };
}

/** A model can write half of a surrogate pair, which has no canonical form. */
export function digestOfPast(action: Action): string {
  try {
    return actionDigest(action);
  } catch {
    return actionDigest({ ...action, input: JSON.stringify(action.input) });
  }
}
