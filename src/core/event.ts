import type { Decision } from './decision.js';
import type { Finding } from './finding.js';
import type { Verdict } from './verdict.js';

/** Who answered a question, as far as that is known. */
export interface Answerer {
  /** The account name, or the host's name where the host asked. */
  by: string;
  channel: string;
  /** False where nothing shows that a person, and not a program, answered. */
  person: boolean;
}

/** The guard's decision on a tool call. Only a stopped call leaves text. */
export interface CallEvent {
  type: 'call';
  call: string;
  digest: string;
  tool: string;
  programs: string[];
  decision: Decision;
  subagent?: string;
  text?: string;
  findings?: Finding[];
  /** The question that this call raised. */
  request?: string;
  /** The saved work that `undo` can restore. */
  undo?: string;
  /** The yes that let this call run. It may have been given in another session. */
  grant?: Answerer & { request: string; digest: string; grantedAt: string; expiresAt: string };
}

export interface ResultEvent {
  type: 'result';
  call: string;
  digest: string;
  tool: string;
  /** Absent where the host does not show it. */
  failed?: boolean;
  /** What ran, when that is not what was judged and shown. */
  changed?: string;
}

/** One claim's outcome. Only a claim that did not pass leaves text. */
export interface ClaimRecord {
  kind: string;
  verdict: Verdict;
  text?: string;
  reason?: string;
  /** What kept it from being checked, such as `untrusted`. */
  obstacle?: string;
  receipts?: ReceiptRecord[];
}

export interface ReceiptRecord {
  command: string;
  outcome: string;
  exitCode: number | null;
  durationMs: number;
  counts?: { passed: number; failed: number; skipped: number };
  treeDigest?: string;
  excerpt?: string;
}

export interface VerifyEvent {
  type: 'verify';
  verdict: Verdict;
  claims: ClaimRecord[];
  findings: Finding[];
  /** The git trees in which the findings were made, from which their diffs can be made again. */
  trees?: { before: string; after: string };
  /** The proofs that the change required. */
  proofs?: { name: string; status: string }[];
  /** What the stop hook did about it. */
  outcome?: 'sent-back' | 'deferred' | 'told-person';
  attempt?: number;
}

/** How a proposal for a sealed effect ended, as far as is known. Only `witnessed` is a success. */
export type EffectStatus = 'witnessed' | 'denied' | 'unknown' | 'pending' | 'unwitnessed' | 'mismatched' | 'not-done';

/** A step in the life of a sealed effect. It names what is acted on, and never holds a message's text. */
export interface EffectEvent {
  type: 'effect';
  stage: 'prepared' | 'sealed' | 'revoked' | 'committing' | EffectStatus;
  /** Absent where a proposal had none. */
  manifest?: string;
  summary: string;
  by: string;
  rule?: string;
  reason?: string;
  chain?: string;
}

/** Somebody's word that a proof holds for one state of the work tree. Without `person`, it is an agent's. */
export interface Attestation extends Answerer {
  proof: string;
  evidence: string;
  /** The digest of the work tree. */
  tree: string;
  attestedAt: string;
}

export interface LeaseEvent {
  type: 'lease';
  lease: string;
  /** `kept-open` is an attempt to close it that failed. */
  step: 'opened' | 'bound' | 'kept-open' | 'closed' | 'revoked';
  /** The goal and paths, the subagent, or the evidence. */
  detail: string;
}

/** Everything that the ledger records. All text in an event has had its secrets masked. */
export type Event =
  | { type: 'start'; host: string; session: string; resumed: boolean; policy: string; baseline?: string }
  /** `typed` is false for a turn that the host started by itself. */
  | { type: 'prompt'; typed: boolean }
  | CallEvent
  | ({ type: 'answer'; request: string; call: string; answer: 'yes' | 'no' } & Answerer)
  /** A question that was put to nobody, or withdrawn, so that its call did not run. */
  | { type: 'unanswered'; request: string; call: string }
  | ResultEvent
  | VerifyEvent
  | ({ type: 'attest' } & Attestation)
  | LeaseEvent
  | EffectEvent
  | { type: 'undo'; snapshot: string; by: string }
  | { type: 'interrupt' }
  | { type: 'stop' }
  | { type: 'end' };
