import path from 'node:path';
import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import type { Confinement } from '../../platform/sandbox.js';
import type { HookEvent, Origin, ToolCall } from '../../session/events.js';
import { readMessage } from '../../verify/claims/index.js';
import type { HookAdapter, HookOutput } from '../adapter.js';
import { delegatedPrompt } from '../payloads/delegation.js';
import { checked, Name } from '../payloads/payload.js';
import { optionalText, RawInput } from '../payloads/tool-table.js';

export type ToAction = (tool: string, input: Record<string, unknown>, cwd: string, servers?: string[]) => Action;

const Words = v.optional(v.array(v.string()));
const Common = v.object({ event: Name, session: Name, cwd: Name, subagent: optionalText, sandbox: Words });
const Call = v.object({ call: Name, tool: Name, input: RawInput, servers: Words });
const Result = v.object({ failed: v.boolean(), output: optionalText });
const Prompt = v.object({ typed: v.boolean() });
const Brief = v.object({ subagent: Name, prompt: v.string() });
const Stop = v.object({ message: v.string(), ifClaims: v.optional(v.boolean()) });

/** The hook's side of the relay in `relay.ts`, for hosts that take a plugin in their own process. */
export function pluginAdapter(host: string, toAction: ToAction): HookAdapter {
  const answer = (reply: object): HookOutput => ({ stdout: JSON.stringify(reply), exitCode: 0 });
  return {
    read(payload, { command, deadline }) {
      const { event: type, session, subagent, cwd: folder, sandbox } = checked(Common, payload);
      const cwd = path.resolve(folder);
      const readCall = (): ToolCall => {
        const { call, tool, input, servers } = checked(Call, payload);
        return { callId: call, subagent, action: toAction(tool, input, cwd, servers) };
      };
      const origin = {
        host,
        sessionId: session,
        projectFolder: cwd,
        command,
        sandbox: () => confinementOf(sandbox, cwd),
      };
      // Neither host shows a plugin's question for certain, so a call that needs a yes is refused with its request's id.
      if (type === 'before-tool') {
        const call = readCall();
        const delegates = delegatedPrompt(call.action, /^task$/, 'prompt');
        return { event: { ...origin, ...call, delegates, type, hostAsks: false, deadline }, answer };
      }
      if (type === 'after-tool')
        return { event: { ...origin, ...readCall(), ...checked(Result, payload), type }, answer };
      const event = lifecycleEvent(type, payload, origin);
      return event && { event, answer };
    },
    noOpinion: () => answer({}),
    // The relay decides what a failure stops.
    fail: (_, message) => ({ stderr: message, exitCode: 2 }),
  };
}

function lifecycleEvent(type: string, payload: unknown, origin: Origin): HookEvent | undefined {
  switch (type) {
    case 'start':
      return { ...origin, type, source: 'new' };
    case 'prompt':
      return { ...origin, type, ...checked(Prompt, payload) };
    case 'brief':
      return { ...origin, type, ...checked(Brief, payload) };
    case 'stop': {
      const { message, ifClaims } = checked(Stop, payload);
      if (ifClaims !== undefined && ifClaims !== makesClaims(message)) return undefined;
      return { ...origin, type, message, backgroundWork: false };
    }
    case 'interrupt':
    case 'end':
      return { ...origin, type };
    default:
      return undefined;
  }
}

function makesClaims(message: string): boolean {
  return readMessage(message).claims.length > 0;
}

function confinementOf(command: string[] | undefined, folder: string): Confinement {
  return command && (command.length > 0 ? { command, folder, network: true } : 'unreachable');
}
