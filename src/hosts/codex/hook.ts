import path from 'node:path';
import * as v from 'valibot';
import type { HookEvent, Origin, Reply, ToolCall } from '../../session/events.js';
import type { HookAdapter, HookContext, HookOutput } from '../adapter.js';
import { claudeStyleReply } from '../payloads/claude-style-reply.js';
import { delegatedPrompt } from '../payloads/delegation.js';
import { sweepMemos } from '../payloads/memos.js';
import { checked, eventNamedIn, Name, startSource } from '../payloads/payload.js';
import { sessionFolder } from '../payloads/session-folder.js';
import { callFailed } from './rollout.js';
import { sandboxOf } from './sandbox.js';
import { toAction } from './tools.js';
import { isTakenByTwin } from './twin.js';

const Common = v.object({
  hook_event_name: Name,
  session_id: Name,
  cwd: Name,
  transcript_path: v.nullish(v.string()),
  agent_id: v.nullish(v.string()),
});

const Call = v.object({
  tool_name: Name,
  tool_input: v.unknown(),
  tool_use_id: v.optional(v.string()),
  /** For a patch that was run through the shell: that call, under whose id the rollout has the result. */
  parent_tool_use_id: v.nullish(v.string()),
  tool_response: v.optional(v.unknown()),
});

const Prompt = v.object({ prompt: v.nullish(v.string(), '') });
const Stop = v.object({ last_assistant_message: v.nullish(v.string(), '') });

/** The events whose reply may carry text for the model. On any other, that key would void the whole reply. */
const TAKE_CONTEXT = new Set(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse']);

export const codexHook: HookAdapter = {
  read(payload, context) {
    const common = checked(Common, payload);
    const event = toEvent(payload, common, context);
    const name = common.hook_event_name;
    if (!event || isTakenByTwin(name, payload, context.eventName, event.projectFolder)) return undefined;
    return { event, answer: (reply) => toOutput(name, reply) };
  },

  fail(input, message) {
    const name = eventNamedIn(input, ['PreToolUse']);
    if (name === undefined) return { stderr: message, exitCode: 2 };
    // As JSON, because PowerShell turns an exit 2 into a 1, which lets the call run.
    return toOutput(name, name === 'PreToolUse' ? { hold: { kind: 'deny', reason: message } } : { toPerson: message });
  },
};

function toEvent(
  payload: unknown,
  common: v.InferOutput<typeof Common>,
  { env, command, deadline }: HookContext,
): HookEvent | undefined {
  const { session_id: sessionId, transcript_path: rollout } = common;
  const subagent = common.agent_id ?? undefined;
  const cwd = path.resolve(common.cwd);
  const origin: Origin = {
    host: 'codex',
    sessionId,
    // A command's `cwd` is wherever the agent chose to run it.
    projectFolder: sessionFolder('codex', sessionId, cwd),
    command,
    sandbox: () => sandboxOf(rollout, env),
  };
  const toolCall = (call: v.InferOutput<typeof Call>): ToolCall => ({
    callId: call.tool_use_id,
    subagent,
    action: toAction(call.tool_name, call.tool_input, cwd),
  });
  switch (common.hook_event_name) {
    case 'SessionStart':
      sweepMemos();
      return { ...origin, type: 'start', source: startSource(payload) };
    case 'UserPromptSubmit':
      if (subagent === undefined) return { ...origin, type: 'prompt', typed: true };
      return { ...origin, type: 'brief', subagent, ...checked(Prompt, payload) };
    case 'PreToolUse': {
      const call = toolCall(checked(Call, payload));
      const delegates = delegatedPrompt(call.action, /^spawn_agent$/, 'message');
      // Codex takes an `ask` for a failed hook, and runs the call.
      return { ...origin, ...call, delegates, type: 'before-tool', hostAsks: false, deadline };
    }
    case 'PostToolUse': {
      const call = checked(Call, payload);
      const { tool_name: tool, tool_use_id: id, tool_response: response } = call;
      return {
        ...origin,
        ...toolCall(call),
        type: 'after-tool',
        failed: rollout && id ? callFailed(rollout, call.parent_tool_use_id ?? id) : undefined,
        output: tool === 'Bash' && typeof response === 'string' ? response : undefined,
      };
    }
    case 'Stop':
      return { ...origin, type: 'stop', message: checked(Stop, payload).last_assistant_message, backgroundWork: false };
    case 'Interrupt':
      return subagent === undefined ? { ...origin, type: 'interrupt' } : undefined;
    case 'SessionEnd':
      return { ...origin, type: 'end' };
    default:
      return undefined;
  }
}

/** Codex ignores a reply that has one key too many or an empty reason, and then runs the call. */
function toOutput(hookEventName: string, { hold, toAgent, toPerson }: Reply): HookOutput {
  const reason = hold?.reason.trim() || 'Countersign stopped this.';
  const body = claudeStyleReply(hookEventName, {
    hold: hold && { kind: hold.kind === 'ask' ? 'deny' : hold.kind, reason },
    toAgent: (TAKE_CONTEXT.has(hookEventName) && toAgent) || undefined,
    toPerson,
  });
  return body ? { stdout: JSON.stringify(body, withoutHalfCharacters), exitCode: 0 } : { exitCode: 0 };
}

/** Codex's JSON parser rejects half of a surrogate pair. */
function withoutHalfCharacters(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? Buffer.from(value).toString() : value;
}
