import path from 'node:path';
import * as v from 'valibot';
import type { HookEvent, Origin, Reply, ToolCall } from '../../session/events.js';
import type { HookAdapter, HookContext, HookOutput } from '../adapter.js';
import { delegatedPrompt } from '../payloads/delegation.js';
import { isOwnFeedback } from '../payloads/feedback.js';
import { memo, sweepMemos } from '../payloads/memos.js';
import { checked, eventNamedIn, Name } from '../payloads/payload.js';
import { finalMessage, isStopFeedback, logFile } from './log.js';
import { ownEventName, readPayload, type Payload } from './payload.js';
import { showsFailure, toAction } from './tools.js';

/** How the prompts begin that the host sends by itself: when background work ends, and to keep autopilot going. */
const HOST_PROMPTS = ['<system_notification>', 'You have not yet marked the task as complete'];

const Completion = v.object({ summary: v.optional(v.string(), '') });

export const copilotHook: HookAdapter = {
  read(raw, context) {
    const payload = readPayload(raw);
    const name = context.eventName ?? payload.event;
    const event = isFirstToHear(name, payload, context) ? toEvent(name, payload, context) : undefined;
    return event && { event, answer: (reply) => toOutput(name, reply) };
  },

  fail(input, message, { eventName = eventNamedIn(input, ['PreToolUse']) }) {
    const name = ownEventName(eventName ?? 'preToolUse');
    // An exit code would block as well, but the model would not learn why.
    return toOutput(name, name === 'preToolUse' ? { hold: { kind: 'deny', reason: message } } : { toPerson: message });
  },
};

/**
 * The host runs the user's hooks, the project's and Claude Code's, each on every event, and only one of them may act.
 * The settings cannot say which, since a running session may not have loaded what they now hold.
 */
function isFirstToHear(name: string, { sessionId, timestamp, toolArgs }: Payload, context: HookContext): boolean {
  const source = context.borrowed ? 'claude-code' : context.env.COPILOT_HOOK_DIR;
  if (!source) return true;
  const hearer = memo('copilot event', sessionId, name, timestamp, toolArgs);
  // The same source again means a parallel call with the same input, which is judged too.
  return hearer.keep(source) || (hearer.read() ?? source) === source;
}

function toEvent(name: string, payload: Payload, { env, command, deadline }: HookContext): HookEvent | undefined {
  const { timestamp, agentId: subagent, toolResult } = payload;
  const cwd = path.resolve(payload.cwd);
  const sessionId = mainSessionOf(payload);
  const origin: Origin = { host: 'copilot', sessionId, projectFolder: env.COPILOT_PROJECT_DIR || cwd, command };
  const log = payload.transcriptPath ?? logFile(sessionId);
  const readCall = (): ToolCall => {
    const action = toAction(checked(Name, payload.toolName, 'toolName'), payload.toolArgs, cwd);
    return { callId: undefined, subagent, action };
  };
  if (payload.toolName === 'task_complete' && !subagent) {
    // Autopilot ends with this call, and then heeds no stop hook. Refusing the call is what sends the agent back.
    const { summary: message } = checked(Completion, payload.toolArgs, 'toolArgs');
    return name === 'preToolUse' ? { ...origin, type: 'stop', message, backgroundWork: false } : undefined;
  }
  if (name === 'preToolUse') {
    // In its assisted mode the host gives an `ask` to a model to answer, and the payload does not name the mode.
    const call = readCall();
    const delegates = delegatedPrompt(call.action, /^task$/, 'prompt');
    return { ...origin, ...call, delegates, type: 'before-tool', hostAsks: false, deadline };
  }
  if (name === 'postToolUse' || name === 'postToolUseFailure') {
    const result = toolResult?.textResultForLlm ?? toolResult?.text_result_for_llm ?? '';
    return { ...origin, ...readCall(), type: 'after-tool', failed: name !== 'postToolUse' || showsFailure(result) };
  }
  // A subagent's prompt was written by a model, and its last message goes to one.
  if (subagent)
    return name === 'userPromptSubmitted'
      ? { ...origin, type: 'brief', subagent, prompt: payload.prompt ?? '' }
      : undefined;
  switch (name) {
    case 'sessionStart':
      sweepMemos();
      // It runs beside the first prompt's hook, which may have begun the session already. That is no resume.
      return { ...origin, type: 'start', source: payload.source === 'resume' ? 'resumed' : 'continued' };
    case 'userPromptSubmitted':
      return { ...origin, type: 'prompt', typed: isTyped(payload, log) };
    case 'agentStop':
      return { ...origin, type: 'stop', message: finalMessage(log, timestamp), backgroundWork: false };
    case 'sessionEnd':
      return { ...origin, type: 'end' };
    default:
      return undefined;
  }
}

/** A subagent has a session id of its own and names only its parent, but works under the main session's policy and refusals. */
function mainSessionOf({ sessionId, parentAgentId }: Payload): string {
  if (!parentAgentId) return sessionId;
  const main = memo('copilot main session', parentAgentId).read() ?? parentAgentId;
  memo('copilot main session', sessionId).keep(main);
  return main;
}

function isTyped({ prompt = '', timestamp }: Payload, log: string): boolean {
  if (isOwnFeedback(prompt) || HOST_PROMPTS.some((start) => prompt.startsWith(start))) return false;
  return !isStopFeedback(log, timestamp, prompt);
}

/** No objection is silence: an `allow` would skip the host's own permission check. A deny must be flat, or the call runs. */
function toOutput(eventName: string, { hold, toAgent, toPerson }: Reply): HookOutput {
  const verdict =
    eventName === 'agentStop'
      ? hold && { decision: 'block', reason: hold.reason }
      : hold && { permissionDecision: 'deny', permissionDecisionReason: hold.reason };
  const lines = [
    // The only text that the host shows to the person.
    toPerson && { type: 'progress', message: toPerson },
    (verdict || toAgent) && { ...verdict, additionalContext: toAgent },
  ];
  return { stdout: lines.flatMap((line) => (line ? JSON.stringify(line) : [])).join('\n') || undefined, exitCode: 0 };
}
