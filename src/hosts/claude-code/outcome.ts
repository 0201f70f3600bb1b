import { isObject } from '../../core/json.js';
import type { HostAnswer } from '../../session/events.js';
import { recentRows } from '../logs/log-rows.js';
import { subagentFile } from './subagents.js';

export interface Block {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

/** The fields of a transcript's row that Countersign reads. */
export interface Row {
  type?: string;
  timestamp?: string;
  cwd?: string;
  isMeta?: boolean;
  promptSource?: string;
  message?: { content?: string | Block[] };
  permissionDecision?: { decision?: string; source?: string; grantScope?: string; reasonType?: string };
  executedInput?: { sources?: string[] };
  toolDenialKind?: string;
  toolDenialByPerson?: boolean;
  toolCallEnded?: string;
}

export function blocksOf(row: Row): Block[] {
  const content = row.message?.content;
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isObject) : [];
}

/** What a call's result row says of the question about it. */
export function answerIn(row: Row): HostAnswer {
  if (!row.toolDenialKind || row.toolCallEnded === 'stopped_during_run') return 'accepted';
  if (row.toolDenialByPerson) return 'person-refused';
  return row.permissionDecision?.source === 'user_reject' ? 'program-refused' : 'unanswered';
}

export function answerFromTranscript(
  transcript: string,
  callId: string,
  subagent: string | undefined,
): HostAnswer | undefined {
  const file = subagent ? subagentFile(transcript, subagent, '.jsonl') : transcript;
  const result = recentRows<Row>(file, [callId]).findLast(
    (row) => row.type === 'user' && blocksOf(row).some((block) => block.tool_use_id === callId),
  );
  return result && answerIn(result);
}
