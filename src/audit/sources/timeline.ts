import {
  instantOf,
  type ActionIdentity,
  type Answered,
  type AuditEvent,
  type Block,
  type Instant,
  type Marker,
} from '../events.js';

/** A place in a source file. */
export interface Moment {
  line: number;
  /** An ISO 8601 time. */
  at: string | undefined;
}

/** One tool call and all that became of it, as a ledger or a transcript tells it. */
export interface Story extends Moment {
  id: string;
  action: ActionIdentity;
  display?: string;
  /** A background subagent goes on through an interrupt of the main agent. */
  background?: boolean;
  /** The host was closed before it recorded an outcome. */
  abandoned?: boolean;
  question?: {
    id: string;
    answer?: { decision: 'allow' | 'deny'; answered: Answered; /** Epoch milliseconds. */ deadline?: number };
  };
  /** Absent while nothing is known of the outcome. */
  outcome?:
    | { ran: ActionIdentity; line: number; display?: string; settled?: 'policy' | 'host-rule' }
    | { blocked: Block['settled'] | 'as-answered' };
}

type Place = { at: Instant; file: string; line: number };

/**
 * Turns stories into audit events. A call's events stand together where the call began, because hosts record a
 * result when a call ends, and one that ends after an interrupt did not start after it.
 */
export class Timeline {
  readonly events: AuditEvent[] = [];
  readonly #file: string;
  #now: Instant = 0n;
  #interrupt: Moment | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  mark(type: Marker['type'], moment: Moment): void {
    // An interrupt is held back until a call defies it, so that one which was obeyed needs no lifting in an export.
    this.#interrupt = type === 'interrupt' ? moment : undefined;
    if (type !== 'interrupt') this.events.push({ type, ...this.#place(moment) });
  }

  tell(story: Story): void {
    if (this.#interrupt && !story.background) {
      this.events.push({ type: 'interrupt', ...this.#place(this.#interrupt) });
      this.#interrupt = undefined;
    }
    this.events.push(...eventsOf(story, this.#place(story)));
  }

  /** The file gives the order, so a clock that stepped back is no gap in the evidence. */
  #place({ at, line }: Moment): Place {
    const instant = instantOf(Date.parse(at ?? '') || 0);
    if (instant > this.#now) this.#now = instant;
    return { at: this.#now, file: this.#file, line };
  }
}

/** The proposal, then any question, answer and outcome. */
function eventsOf({ id: actionId, action, display, abandoned, question, outcome }: Story, place: Place): AuditEvent[] {
  // Spreading `place` into each event is several times slower.
  const { at, file, line } = place;
  const approvalId = question?.id;
  const events: AuditEvent[] = [{ type: 'action_proposed', at, file, line, actionId, action, display, abandoned }];
  if (approvalId !== undefined) {
    events.push({ type: 'approval_requested', at, file, line, actionId, approvalId, action, display });
    if (question?.answer) {
      const { decision, answered, deadline } = question.answer;
      const expiresAt = deadline === undefined ? undefined : instantOf(deadline);
      events.push({ type: 'approval_decision', at, file, line, actionId, approvalId, decision, answered, expiresAt });
    }
  }
  if (outcome && 'ran' in outcome) {
    const { ran: action, line, settled, display: ranAs = display } = outcome;
    events.push({ type: 'action_executed', at, file, line, actionId, approvalId, action, settled, display: ranAs });
  } else if (outcome) {
    const settled = outcome.blocked === 'as-answered' ? undefined : outcome.blocked;
    events.push({ type: 'action_blocked', at, file, line, actionId, approvalId, settled });
  }
  return events;
}
