import { homedir } from 'node:os';
import path from 'node:path';
import * as v from 'valibot';
import { isWithin } from '../../platform/files.js';
import type { HookEvent, Origin, Reply, ToolCall } from '../../session/events.js';
import type { HookAdapter, HookContext, HookOutput } from '../adapter.js';
import { couldBeFeedback, isOwnFeedback, noteStopAnswered } from '../payloads/feedback.js';
import { memo, sweepMemos, type Memo } from '../payloads/memos.js';
import { checked, eventNamedIn, Name } from '../payloads/payload.js';
import { JsonObjectText, RawInput } from '../payloads/tool-table.js';
import { filesWithHooks, GATE, holdsOurGate } from './hook-file.js';
import { lastMessage } from './log.js';
import { toAction } from './tools.js';

/** Every payload also has `user_email`. It is not read, so it cannot be stored. */
const Common = v.object({
  hook_event_name: Name,
  conversation_id: Name,
  generation_id: v.nullish(v.string()),
  workspace_roots: v.optional(v.array(v.string()), []),
  cwd: v.nullish(v.string()),
  transcript_path: v.nullish(v.string()),
  tool_input: v.optional(v.unknown()),
});
type Common = v.InferOutput<typeof Common>;

const Call = v.object({
  tool_name: Name,
  tool_input: v.union([RawInput, JsonObjectText]),
  tool_use_id: v.nullish(v.string()),
});
const Details = v.object({
  prompt: v.nullish(v.string(), ''),
  text: v.nullish(v.string(), ''),
  status: v.nullish(v.string()),
  sandbox: v.nullish(v.boolean()),
  tool_output: v.optional(v.unknown()),
  duration: v.optional(v.number()),
  failure_type: v.nullish(v.string()),
  error_message: v.nullish(v.string(), ''),
  is_interrupt: v.nullish(v.boolean()),
});

export const cursorHook: HookAdapter = {
  read(payload, context) {
    const common = checked(Common, payload);
    // With an entry for the user and one in the project, a second judgement would refuse an approved call.
    if (context.eventName === 'project' && holdsOurGate(homedir(), 'user')) return undefined;
    const event = toEvent(payload, common, context);
    const answer = (reply: Reply): HookOutput => {
      if (common.hook_event_name === 'stop') responseIn(common).remove();
      if (event?.type === 'stop') noteStopAnswered(event.sessionId);
      return toOutput(common.hook_event_name, reply, context);
    };
    return event && { event, answer };
  },

  noOpinion: (payload, context) => toOutput(checked(Common, payload).hook_event_name, {}, context),

  fail(input, message, context) {
    const name = eventNamedIn(input, [GATE]) ?? GATE;
    if (name !== GATE) return toOutput(name, { toPerson: message }, context);
    return { ...toOutput(name, { hold: { kind: 'deny', reason: message } }, context), stderr: message, exitCode: 2 };
  },

  hasOwnHooks(payload) {
    const roots = rootsOf(checked(Common, payload));
    return holdsOurGate(homedir(), 'user') || roots.some((root) => holdsOurGate(root, 'project'));
  },
};

/** The stop's payload lacks the agent's last message, which an earlier event has. */
function responseIn({ conversation_id, generation_id }: Common): Memo {
  return memo('cursor', conversation_id, generation_id);
}

function toEvent(payload: unknown, common: Common, { command, deadline }: HookContext): HookEvent | undefined {
  const { conversation_id: sessionId, transcript_path: transcript } = common;
  const details = checked(Details, payload);
  const projectFolder = projectFolderOf(common);
  const origin: Origin = { host: 'cursor', sessionId, projectFolder, command };
  const readCall = (): ToolCall => {
    const call = checked(Call, payload);
    const action = toAction(call.tool_name, call.tool_input, path.resolve(projectFolder, common.cwd ?? ''));
    return { callId: call.tool_use_id || undefined, action };
  };
  const response = responseIn(common);
  const sandboxed = memo('cursor', sessionId, 'sandboxed');
  switch (common.hook_event_name) {
    case 'sessionStart':
      sweepMemos();
      return { ...origin, type: 'start', source: 'new' };
    case 'beforeSubmitPrompt':
      return { ...origin, type: 'prompt', typed: isTyped(details.prompt, common) };
    case GATE:
      // It accepts `ask` here, and runs the tool.
      return { ...origin, ...readCall(), type: 'before-tool', hostAsks: false, deadline };
    case 'postToolUse': {
      const failed = typeof details.tool_output === 'string' && /"exitCode":\s*-?[1-9]/.test(details.tool_output);
      return { ...origin, ...readCall(), type: 'after-tool', failed, durationMs: details.duration };
    }
    case 'postToolUseFailure': {
      // This also reports calls that never ran, and an interrupt is reported again at the stop.
      const wasRefused = details.failure_type === 'permission_denied' || details.error_message.includes('Countersign');
      return wasRefused || details.is_interrupt
        ? undefined
        : { ...origin, ...readCall(), type: 'after-tool', failed: true };
    }
    case 'afterShellExecution':
      if (details.sandbox) sandboxed.keep('yes');
      return undefined;
    case 'afterAgentResponse':
      response.replace(details.text);
      return undefined;
    case 'stop': {
      if (details.status === 'aborted') return { ...origin, type: 'interrupt' };
      if (details.status === 'error') {
        response.remove();
        return undefined;
      }
      const message = response.read() ?? (transcript ? lastMessage(transcript) : '');
      const sandbox = (): 'unreachable' | undefined => (sandboxed.read() ? 'unreachable' : undefined);
      return { ...origin, type: 'stop', message, backgroundWork: false, sandbox };
    }
    case 'sessionEnd':
      return { ...origin, type: 'end' };
    default:
      return undefined;
  }
}

/** A stop hook's follow-up arrives like a prompt. Claude Code's stop hooks, which Cursor runs too, can also send one. */
function isTyped(prompt: string, common: Common): boolean {
  const stopHooks = { files: filesWithHooks(rootsOf(common)), events: ['stop', 'Stop'], timeoutUnitMs: 1000 };
  return !isOwnFeedback(prompt) && !couldBeFeedback(common.conversation_id, stopHooks);
}

/** On Windows a root comes as `/C:/…`. */
function rootsOf({ workspace_roots }: Common): string[] {
  return workspace_roots.map((root) => path.resolve(root.replace(/^\/(?=[a-z]:)/i, '')));
}

/** Of a workspace's roots, the one that the call works in. The hook's own folder says nothing: it may be `~/.cursor`. */
function projectFolderOf(common: Common): string {
  const roots = rootsOf(common);
  const { file_path, working_directory, cwd } = Object(common.tool_input) as Record<string, unknown>;
  const targets = [file_path, working_directory, cwd, common.cwd].filter((target) => typeof target === 'string');
  const root = targets.flatMap((target) => roots.filter((candidate) => isWithin(candidate, path.normalize(target))))[0];
  return root ?? roots[0] ?? path.resolve(common.cwd || homedir());
}

/** Cursor shows a hook's words to the person only with a refusal. Its Hooks log shows standard error. */
function toOutput(event: string, { hold, toAgent, toPerson }: Reply, { borrowed }: HookContext): HookOutput {
  const answer = (body?: object): HookOutput => ({
    stdout: body && JSON.stringify(body),
    stderr: toPerson,
    exitCode: 0,
  });
  if (event === 'stop') return answer({ followup_message: hold?.reason });
  if (event === 'beforeSubmitPrompt') return answer({ continue: true });
  if (event !== GATE) return answer({ additional_context: toAgent });
  // The command-line agent gives the model only `user_message`.
  if (hold) return answer({ permission: 'deny', user_message: hold.reason, agent_message: hold.reason });
  // Under `failClosed`, silence blocks the call. Claude Code's entry does not have it.
  return answer(borrowed ? undefined : { permission: 'allow', agent_message: toAgent });
}
