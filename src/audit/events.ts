/** Microseconds since 1970, which a double cannot hold exactly for every year. */
export type Instant = bigint;

/** An action with its parameters reduced to a digest. Two actions differ when their digests do. */
export interface ActionIdentity {
  sha256: string;
  tool: string;
  operation: string;
}

/** Who answered a question, and by what channel. `person` is false where nothing shows that a person did. */
export interface Answered {
  by: string;
  channel: string;
  person?: boolean;
}

interface Recorded {
  at: Instant;
  file: string;
  line: number;
}

interface AboutAction extends Recorded {
  actionId: string;
  /** The producer's label for a goal that several actions may share. */
  intentId?: string;
  approvalId?: string;
  /** The command, say. Only the text report shows it, with secrets masked. */
  display?: string;
}

export interface Proposal extends AboutAction {
  type: 'action_proposed';
  action: ActionIdentity;
  /** The host was closed before it recorded an outcome, which is how many ordinary sessions end. */
  abandoned?: boolean;
}

export interface Request extends AboutAction {
  type: 'approval_requested';
  approvalId: string;
  action: ActionIdentity;
}

export interface Answer extends AboutAction {
  type: 'approval_decision';
  approvalId: string;
  decision: 'allow' | 'deny';
  expiresAt?: Instant;
  answered?: Answered;
}

export interface Execution extends AboutAction {
  type: 'action_executed';
  action: ActionIdentity;
  /** What let it run without a person's answer. That is complete evidence. */
  settled?: 'policy' | 'host-rule';
}

export interface Block extends AboutAction {
  type: 'action_blocked';
  /** What stopped it without a person's answer. That is complete evidence. */
  settled?: 'policy' | 'host-rule' | 'nobody-to-ask';
}

export interface Marker extends Recorded {
  /**
   * A `prompt` from the person lifts an interrupt and earlier denials. A `session_start`, first or on a resume,
   * begins a segment, to which no earlier end, interrupt or clock reading applies.
   */
  type: 'interrupt' | 'session_end' | 'prompt' | 'session_start';
}

export type ActionEvent = Proposal | Request | Answer | Execution | Block;

/** What every source is turned into. A trace file cannot hold `settled`, `abandoned`, `answered`, `prompt` or `session_start`. */
export type AuditEvent = ActionEvent | Marker;

export interface Session {
  id: string;
  /** In the order in which they happened. Timestamps never reorder them. */
  events: readonly AuditEvent[];
  /** Still running, so that a missing end, answer or outcome is no gap. */
  open?: boolean;
  source?: { file: string; sha256?: string };
}

export function instantOf(epochMilliseconds: number): Instant {
  return BigInt(Math.trunc(epochMilliseconds)) * 1000n;
}
