import type { Action } from '../core/action.js';
import type { Confinement } from '../platform/sandbox.js';

/** What became of a question that the host put to its own approver, as the host's record shows it. */
export type HostAnswer = 'accepted' | 'person-refused' | 'program-refused' | 'unanswered';

export interface Origin {
  host: string;
  sessionId: string;
  /** Any folder of the project that the session works on. */
  projectFolder: string;
  /** The shell words by which the agent, or the person, can run Countersign here. */
  command: string;
  /** Looks a call up in the host's own record. Undefined while that holds no outcome for it. */
  answerTo?(callId: string, subagent: string | undefined): HostAnswer | undefined;
  /** For a host that sandboxes the agent's commands but not its hooks: the sandbox that is in force. */
  sandbox?(): Confinement;
}

export interface ToolCall {
  /** Undefined on hosts that give calls no id. */
  callId: string | undefined;
  action: Action;
  subagent?: string;
}

/** What a subagent was started with: the id of the tool call and the subagent that made it, or else its prompt. */
export type Brief = { call: string; parent?: string } | { prompt: string };

export interface BeforeToolEvent extends Origin, ToolCall {
  type: 'before-tool';
  /** The prompt of the subagent that this call starts. */
  delegates?: string;
  /** Looks up, in the host's own record, what the calling subagent was started with. */
  brief?(): Brief | undefined;
  /** Whether this host can be relied on to put an `ask` to a person, or else to refuse the call. */
  hostAsks: boolean;
  /** Epoch milliseconds. Most hosts run the tool when a hook times out, so the answer comes before then. */
  deadline: number;
}

export interface AfterToolEvent extends Origin, ToolCall {
  type: 'after-tool';
  /** Undefined where the host does not show it. */
  failed: boolean | undefined;
  durationMs?: number;
  /** What a command printed, on a host whose sandbox makes commands relay their work to the hook. */
  output?: string;
}

export interface StopEvent extends Origin {
  type: 'stop';
  /** The agent's final message. */
  message: string;
  /** Whether the agent has commands or subagents still running, and will be woken when they end. */
  backgroundWork: boolean;
}

export interface StartEvent extends Origin {
  type: 'start';
  /** `continued` is the host's own housekeeping, such as compaction, in a session that never paused. */
  source: 'new' | 'resumed' | 'continued';
}

export interface PromptEvent extends Origin {
  type: 'prompt';
  /** False for turns that the host starts by itself. */
  typed: boolean;
}

/** A subagent gets a prompt, on a host that reports this. */
export interface BriefEvent extends Origin {
  type: 'brief';
  subagent: string;
  prompt: string;
}

/** A hook call, with the host's field names gone. */
export type HookEvent =
  | StartEvent
  | PromptEvent
  | BriefEvent
  | BeforeToolEvent
  | AfterToolEvent
  | StopEvent
  | (Origin & { type: 'interrupt' })
  | (Origin & { type: 'end' });

/** What to tell the host. The empty reply is silence. */
export interface Reply {
  /** `ask` and `deny` stop a tool call; `send-back` keeps the agent from ending its turn. */
  hold?: { kind: 'ask' | 'deny' | 'send-back'; reason: string };
  toAgent?: string;
  toPerson?: string;
}
