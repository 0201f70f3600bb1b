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
  question?: {
    id: string;
    answer?: { decision: 'allow' | 'deny'; answered: Answered; /** Epoch milliseconds. */ deadline?: number };
  };
  /** Absent while nothing is known of the outcome. */
  outcome?:
    | { ran: ActionIdentity; line: number; display?: string; settled?: 'policy' | 'host-rule' }
    | { blocked: Block['settled'] | 'as-answered' };
}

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
    const { id: actionId, action, display, question, outcome } = story;
    const { at, file, line } = this.#place(story);
    const approvalId = question?.id;
    this.events.push({ type: 'action_proposed', at, file, line, actionId, action, display });
    if (question)
      this.events.push({
        type: 'approval_requested',
        at,
        file,
        line,
        actionId,
        approvalId: question.id,
        action,
        display,
      });
    if (question?.answer) {
      const { decision, answered, deadline } = question.answer;
      const expiresAt = deadline === undefined ? undefined : instantOf(deadline || 0);
      this.events.push({
        type: 'approval_decision',
        at,
        file,
        line,
        actionId,
        approvalId: question.id,
        decision,
        answered,
        expiresAt,
      });
    }
    if (outcome && 'ran' in outcome) {
      const { ran, settled, display: ranAs = display } = outcome;
      this.events.push({
        type: 'action_executed',
        at,
        file,
        line: outcome.line,
        actionId,
        approvalId,
        action: ran,
        settled,
        display: ranAs,
      });
    } else if (outcome) {
      const settled = outcome.blocked === 'as-answered' ? undefined : outcome.blocked;
      this.events.push({ type: 'action_blocked', at, file, line, actionId, approvalId, settled });
    }
  }

  /** The file gives the order, so a clock that stepped back is no gap in the evidence. */
  #place({ at, line }: Moment): { at: Instant; file: string; line: number } {
    const instant = instantOf(Date.parse(at ?? '') || 0);
    if (instant > this.#now) this.#now = instant;
    return { at: this.#now, file: this.#file, line };
  }
}
