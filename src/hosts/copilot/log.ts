import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import { pause } from '../../platform/clock.js';
import { recentRows } from '../logs/log-rows.js';

/** The fields of a session log's row that Countersign reads. */
export interface Row {
  type?: string;
  timestamp?: string;
  /** Marks a subagent's rows, which stand in its parent's log. */
  agentId?: string;
  data?: {
    content?: string;
    summary?: string;
    context?: { cwd?: string };
    cwd?: string;
    hookType?: string;
    input?: { timestamp?: number };
    output?: { decision?: string; reason?: string };
    toolCallId?: string;
    toolName?: string;
    arguments?: unknown;
    decisionSource?: string;
    success?: boolean;
    result?: { content?: string };
    error?: { code?: string; message?: string };
    shellExecution?: { exitCode?: number };
  };
}

/** The host writes its log about 0.1 s late, while a hook is already running. */
const POLL_MS = 25;
const STOP_WAIT_MS = 5000;
const PROMPT_WAIT_MS = 1000;

export function configFolder(): string {
  return process.env.COPILOT_HOME || path.join(homedir(), '.copilot');
}

export function sessionsFolder(): string {
  return path.join(configFolder(), 'session-state');
}

export function logFile(sessionId: string): string {
  return path.join(sessionsFolder(), sessionId, 'events.jsonl');
}

/** The message with which the agent ended the turn whose stop hook began at `startedAt`. No payload holds it. */
export function finalMessage(log: string, startedAt: number): string {
  const rows = rowsBefore(log, 'agentStop', startedAt, STOP_WAIT_MS);
  if (!rows) throw new CountersignError('state', `Copilot CLI did not write the agent's last message to ${log}.`);
  return rows.findLast(({ type }) => type === 'assistant.message')?.data?.content ?? '';
}

/** Whether the prompt whose hook began at `startedAt` is the reason with which any stop hook sent the agent back. */
export function isStopFeedback(log: string, startedAt: number, prompt: string): boolean {
  if (!existsSync(log)) return false;
  const rows = rowsBefore(log, 'userPromptSubmitted', startedAt, PROMPT_WAIT_MS) ?? [];
  const { output } =
    rows.findLast(({ type, data }) => type === 'hook.end' && data?.hookType === 'agentStop')?.data ?? {};
  return output?.decision === 'block' && output.reason?.trim() === prompt.trim();
}

/** Waits until the log shows this hook's own start, since only then is all that came before it on disk. */
function rowsBefore(log: string, hookType: string, startedAt: number, waitMs: number): Row[] | undefined {
  const words = [`"${hookType}"`, '"agentStop"', '"assistant.message"'];
  for (const giveUpAt = Date.now() + waitMs; Date.now() < giveUpAt; pause(POLL_MS)) {
    const rows = recentRows<Row>(log, words).filter(({ agentId }) => !agentId);
    const own = rows.findLastIndex(({ data }) => data?.hookType === hookType && data.input?.timestamp === startedAt);
    if (own >= 0) return rows.slice(0, own);
  }
  return undefined;
}
