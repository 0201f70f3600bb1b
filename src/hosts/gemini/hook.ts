import path from 'node:path';
import * as v from 'valibot';
import type { HookEvent, Origin, Reply, ToolCall } from '../../session/events.js';
import { callName } from '../../session/pending.js';
import type { HookAdapter, HookContext, HookOutput } from '../adapter.js';
import { recentRows } from '../logs/log-rows.js';
import { isOwnFeedback, noteStopAnswered } from '../payloads/feedback.js';
import { memo, sweepMemos, type Memo } from '../payloads/memos.js';
import { checked, eventNamedIn, Name, startSource } from '../payloads/payload.js';
import { RawInput } from '../payloads/tool-table.js';
import { textOf, type Row } from './log.js';
import { isStopFeedback, noteStart, noteStop } from './prompts.js';
import { SHELL_TOOL, showsFailure, toAction } from './tools.js';

const Common = v.object({
  hook_event_name: Name,
  session_id: Name,
  cwd: Name,
  transcript_path: v.nullish(v.string(), ''),
});
const Call = v.object({
  tool_name: Name,
  tool_input: RawInput,
  mcp_context: v.optional(v.object({ server_name: Name, tool_name: Name })),
});
const Result = v.object({
  tool_response: v.optional(v.object({ llmContent: v.optional(v.unknown()), error: v.optional(v.unknown()) }), {}),
});
const Prompt = v.object({ prompt: v.optional(v.string(), '') });
const Stop = v.object({ prompt_response: v.string(), timestamp: v.optional(v.string(), '') });

export const geminiHook: HookAdapter = {
  read(payload, context) {
    const common = checked(Common, payload);
    const event = toEvent(payload, common, context);
    if (!event) return undefined;
    const answer = (reply: Reply): HookOutput => {
      if (event.type === 'stop') noteStopAnswered(event.sessionId);
      if (event.type === 'end') endOf(event.sessionId).keep('yes');
      return toOutput(common.hook_event_name, withAdviceAfterwards(event, reply));
    };
    return { event, answer };
  },

  fail(input, message) {
    const name = eventNamedIn(input, ['BeforeTool']);
    // The entries of the other events turn this exit code into a warning.
    if (name === undefined || name === 'BeforeTool') return { stderr: message, exitCode: 2 };
    return toOutput(name, { toPerson: message });
  },
};

function toEvent(
  payload: unknown,
  common: v.InferOutput<typeof Common>,
  { command, deadline }: HookContext,
): HookEvent | undefined {
  // It is where the host was started, and does not follow the agent.
  const cwd = path.resolve(common.cwd);
  const { session_id: sessionId, transcript_path: log } = common;
  const origin: Origin = { host: 'gemini', sessionId, projectFolder: cwd, command };
  const readCall = (): ToolCall => {
    const call = checked(Call, payload);
    return { callId: undefined, action: toAction(call.tool_name, call.tool_input, cwd, call.mcp_context) };
  };
  switch (common.hook_event_name) {
    case 'SessionStart':
      sweepMemos();
      noteStart(sessionId);
      return { ...origin, type: 'start', source: startSource(payload) };
    case 'BeforeAgent': {
      endOf(sessionId).remove();
      const isFeedback = isOwnFeedback(checked(Prompt, payload).prompt) || isStopFeedback(sessionId, log, cwd);
      return { ...origin, type: 'prompt', typed: !isFeedback };
    }
    case 'BeforeTool':
      // An `ask` hangs a headless run, and the payload does not say whether this is one.
      return { ...origin, ...readCall(), type: 'before-tool', hostAsks: false, deadline };
    case 'AfterTool': {
      const call = readCall();
      const { error, llmContent } = checked(Result, payload).tool_response;
      const exitedBadly = call.action.tool === SHELL_TOOL && showsFailure(String(llmContent));
      return { ...origin, ...call, type: 'after-tool', failed: Boolean(error) || exitedBadly };
    }
    case 'AfterAgent': {
      const { prompt_response: said, timestamp } = checked(Stop, payload);
      noteStop(sessionId, timestamp);
      return { ...origin, type: 'stop', message: finalMessage(said, log), backgroundWork: false };
    }
    case 'SessionEnd':
      return endOf(sessionId).read() ? undefined : { ...origin, type: 'end' };
    default:
      return undefined;
  }
}

/** The host reports the end twice on /quit. */
function endOf(session: string): Memo {
  return memo('gemini ended', session);
}

/** The payload joins all that the agent said since the prompt, with the claims that it has since taken back. */
function finalMessage(everything: string, log: string): string {
  const messages = recentRows<Row>(log, ['"gemini"']).flatMap(
    (row) => (row.type === 'gemini' && textOf(row).trim()) || [],
  );
  const last = messages.at(-1);
  return last !== undefined && everything.trimEnd().endsWith(last) ? last : everything;
}

/** The host passes nothing on to the model before a tool that it goes on to run, so advice waits for the result. */
function withAdviceAfterwards(event: HookEvent, reply: Reply): Reply {
  if (event.type !== 'before-tool' && event.type !== 'after-tool') return reply;
  const advice = memo('gemini advice', event.sessionId, callName(event));
  const waiting = advice.read();
  if (waiting !== undefined) advice.remove();
  if (event.type === 'after-tool') return { ...reply, toAgent: [waiting, reply.toAgent].filter(Boolean).join('\n') };
  if (reply.toAgent) advice.keep(reply.toAgent);
  return { ...reply, toAgent: undefined };
}

function toOutput(hookEventName: string, { hold, toAgent, toPerson }: Reply): HookOutput {
  if (!hold && !toAgent && !toPerson) return { exitCode: 0 };
  const body = {
    ...(hold && { decision: 'deny', reason: hold.reason }),
    ...(toAgent && { hookSpecificOutput: { hookEventName, additionalContext: toAgent } }),
    // The terminal interface hides a refused call, and the person must see what waits for their yes.
    systemMessage: [toPerson, hold?.kind === 'deny' && hold.reason].filter(Boolean).join('\n') || undefined,
  };
  return { stdout: JSON.stringify(body), exitCode: 0 };
}
