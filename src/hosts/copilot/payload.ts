import * as v from 'valibot';
import { checked, Name } from '../payloads/payload.js';
import { JsonObjectText, RawInput } from '../payloads/tool-table.js';

/** Where a field has another name in the dialect that the host uses for Claude Code's hooks. */
const OWN_FIELDS: Record<string, string> = {
  session_id: 'sessionId',
  agent_id: 'agentId',
  parent_agent_id: 'parentAgentId',
  transcript_path: 'transcriptPath',
  tool_name: 'toolName',
  tool_input: 'toolArgs',
  tool_result: 'toolResult',
};

const OWN_EVENTS: ReadonlyMap<string, string> = new Map([
  ['SessionStart', 'sessionStart'],
  ['UserPromptSubmit', 'userPromptSubmitted'],
  ['PreToolUse', 'preToolUse'],
  ['PostToolUse', 'postToolUse'],
  ['PostToolUseFailure', 'postToolUseFailure'],
  ['Stop', 'agentStop'],
  ['SessionEnd', 'sessionEnd'],
]);

/** The host's own payloads do not name their event. Without an entry that does, the first of these fields tells. */
const EVENT_BY_FIELD: [field: string, event: string][] = [
  ['hookName', 'permissionRequest'],
  ['toolResult', 'postToolUse'],
  ['error', 'postToolUseFailure'],
  ['stopReason', 'agentStop'],
  ['prompt', 'userPromptSubmitted'],
  ['source', 'sessionStart'],
  ['reason', 'sessionEnd'],
];

export interface Payload {
  event: string;
  sessionId: string;
  cwd: string;
  /** Epoch milliseconds. Every hook that hears of one event gets the same. */
  timestamp: number;
  agentId?: string;
  parentAgentId?: string;
  transcriptPath?: string;
  source?: string;
  prompt?: string;
  toolName?: string;
  toolArgs?: unknown;
  toolResult?: { textResultForLlm?: string; text_result_for_llm?: string };
}

const text = v.optional(v.string());
const Fields = v.object({
  hook_event_name: text,
  sessionId: Name,
  cwd: Name,
  timestamp: v.union([v.number(), v.pipe(v.string(), v.transform(Date.parse))]),
  agentId: text,
  parentAgentId: text,
  transcriptPath: text,
  source: text,
  prompt: text,
  toolName: text,
  // Some versions send the object as JSON text. A patch is bare text in all of them.
  toolArgs: v.optional(v.union([JsonObjectText, v.unknown()])),
  toolResult: v.optional(v.object({ textResultForLlm: text, text_result_for_llm: text })),
});

/** A payload of either dialect, with the host's own field names. */
export function readPayload(payload: unknown): Payload {
  const given = checked(RawInput, payload);
  const renamed = Object.entries(given).map(([name, value]) => [OWN_FIELDS[name] ?? name, value]);
  const { hook_event_name: named, ...fields } = checked(Fields, Object.fromEntries(renamed));
  const implied = EVENT_BY_FIELD.find(([field]) => field in given)?.[1] ?? 'preToolUse';
  return { ...fields, event: named ? ownEventName(named) : implied };
}

/** The host's own name for an event. */
export function ownEventName(name: string): string {
  return OWN_EVENTS.get(name) ?? name;
}
