import path from 'node:path';
import * as v from 'valibot';
import { isObject } from '../../core/json.js';
import type { Brief, HookEvent, Origin, Reply, ToolCall } from '../../session/events.js';
import type { HookAdapter, HookContext, HookOutput } from '../adapter.js';
import { claudeStyleReply } from '../payloads/claude-style-reply.js';
import { delegatedPrompt } from '../payloads/delegation.js';
import { checked, eventNamedIn, Name, startSource } from '../payloads/payload.js';
import { RawInput } from '../payloads/tool-table.js';
import { answerFromTranscript } from './outcome.js';
import { isSpareHook, notePlugin } from './plugin.js';
import { mayNameProtectedPath } from './protected-paths.js';
import { sandboxOf } from './sandbox.js';
import { briefOf } from './subagents.js';
import { toAction } from './tools.js';

const Common = v.object({
  hook_event_name: Name,
  session_id: Name,
  cwd: Name,
  transcript_path: v.nullish(v.string()),
  permission_mode: v.nullish(v.string()),
});

const Call = v.object({
  tool_name: Name,
  tool_input: RawInput,
  tool_use_id: v.optional(v.string()),
  agent_id: v.optional(v.string()),
  duration_ms: v.optional(v.number()),
});

const Prompt = v.object({ prompt: v.optional(v.string(), '') });
const Stop = v.object({
  last_assistant_message: v.nullish(v.string(), ''),
  background_tasks: v.nullish(v.array(v.unknown()), []),
});

/** The events whose failure must block. Exit 2 on any other would drop a prompt, or trap the agent. */
export const BLOCKING_EVENTS: readonly string[] = ['PreToolUse', 'PreSkillShellCommand'];

export const claudeCodeHook: HookAdapter = {
  read(payload, context) {
    const common = checked(Common, payload);
    if (isSpareHook(common.hook_event_name, context.env)) return undefined;
    const event = toEvent(payload, common, context);
    return event && { event, answer: (reply) => toOutput(common.hook_event_name, reply) };
  },

  fail(input, message) {
    const name = eventNamedIn(input, BLOCKING_EVENTS);
    if (name === undefined || BLOCKING_EVENTS.includes(name)) return { stderr: message, exitCode: 2 };
    return toOutput(name, { toPerson: message });
  },

  // By the payload, because one host that is started inside another inherits its environment.
  borrower(payload, { env }) {
    if (!isObject(payload)) return undefined;
    if ('cursor_version' in payload) return 'cursor';
    return env.COPILOT_CLI && 'timestamp' in payload ? 'copilot' : undefined;
  },
};

function toEvent(
  payload: unknown,
  common: v.InferOutput<typeof Common>,
  { env, command, deadline }: HookContext,
): HookEvent | undefined {
  const { hook_event_name: name, transcript_path: transcript } = common;
  const cwd = path.resolve(common.cwd);
  const projectFolder = env.CLAUDE_PROJECT_DIR || cwd;
  const origin: Origin = {
    host: 'claude-code',
    sessionId: common.session_id,
    projectFolder,
    sandbox: () => sandboxOf(projectFolder, transcript),
    command,
    answerTo: (callId, subagent) => (transcript ? answerFromTranscript(transcript, callId, subagent) : undefined),
  };
  const readCall = (): ToolCall & { durationMs?: number; delegates?: string } => {
    const call = checked(Call, payload);
    const action = toAction(call.tool_name, call.tool_input, cwd);
    const delegates = delegatedPrompt(action, /^(Agent|Task)$/, 'prompt');
    return { callId: call.tool_use_id, subagent: call.agent_id, action, delegates, durationMs: call.duration_ms };
  };
  switch (name) {
    case 'SessionStart':
      notePlugin(projectFolder, env);
      return { ...origin, type: 'start', source: startSource(payload) };
    case 'UserPromptSubmit':
      // Nothing but its text marks a turn that the host started.
      return {
        ...origin,
        type: 'prompt',
        typed: !checked(Prompt, payload).prompt.trimStart().startsWith('<task-notification>'),
      };
    case 'PreToolUse':
    case 'PreSkillShellCommand': {
      const call = readCall();
      const brief = (): Brief | undefined =>
        transcript && call.subagent ? briefOf(transcript, call.subagent) : undefined;
      const skipsDialog =
        common.permission_mode === 'bypassPermissions' && mayNameProtectedPath(call.action, projectFolder);
      const hostAsks = name === 'PreToolUse' && !skipsDialog;
      return { ...origin, ...call, brief, type: 'before-tool', hostAsks, deadline };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { ...origin, ...readCall(), type: 'after-tool', failed: name === 'PostToolUseFailure' };
    case 'Stop': {
      const stop = checked(Stop, payload);
      return {
        ...origin,
        type: 'stop',
        message: stop.last_assistant_message,
        backgroundWork: stop.background_tasks.length > 0,
      };
    }
    case 'Interrupt':
      return { ...origin, type: 'interrupt' };
    case 'SessionEnd':
      return { ...origin, type: 'end' };
    default:
      return undefined;
  }
}

function toOutput(hookEventName: string, reply: Reply): HookOutput {
  // A skill's inline command heeds nothing but the exit code.
  if (hookEventName === 'PreSkillShellCommand')
    return reply.hold ? { stderr: reply.hold.reason, exitCode: 2 } : { exitCode: 0 };
  const body = claudeStyleReply(hookEventName, reply);
  return body ? { stdout: JSON.stringify(body), exitCode: 0 } : { exitCode: 0 };
}
