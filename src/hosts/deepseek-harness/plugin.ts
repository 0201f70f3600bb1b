import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { Relay, type Call, type Message as Relayed, type Sender } from '../plugin/relay.js';
import type { Reply } from '../../session/events.js';
import type { Context, Execution, Message, Reach, Session } from './plugin-api.js';

export const name = 'countersign';

export function apply(context: Context, { everywhere, projects = [] }: Reach = {}): void {
  const relay = new Relay((text) => console.error(text));
  const roots = new Map<string, string>();
  const advice = new WeakMap<Execution, string>();

  function senderOf(session: Session): Sender {
    const { id, cwd = process.cwd(), origin, parentSession } = session.header;
    const parent = origin === 'subagent' ? parentSession : undefined;
    roots.set(id, parent ? (roots.get(parent) ?? parent) : id);
    return { session: roots.get(id) ?? id, subagent: parent && id, cwd, sandbox: sandboxOf(context, session) };
  }

  async function send(session: Session | undefined, message: Relayed): Promise<Reply> {
    const sender = session ? senderOf(session) : { session: `process-${process.pid}`, cwd: process.cwd() };
    const folder = existsSync(sender.cwd) ? realpathSync(sender.cwd) : sender.cwd;
    // A subagent's prompts and answers pass between agents, and are not the person's.
    const matters = !sender.subagent || message.event.endsWith('-tool');
    const isCovered = everywhere || projects.some((project) => (folder + path.sep).startsWith(project + path.sep));
    return matters && isCovered ? relay.send(sender, message) : {};
  }

  context.effect(() => () => relay.close());

  // With this, a Countersign command in the sandbox can ask the hook that follows its call to do its work.
  context.inject(['shellEnv'], ({ shellEnv }) => {
    const variables = { DSH_COUNTERSIGN_CALL_ID: { description: 'The id of this tool call.' } };
    shellEnv.register({ name, variables, resolve: ({ callId }) => ({ DSH_COUNTERSIGN_CALL_ID: callId }) });
  });

  context.on('agent/pre-step', async ({ agent, messages }, next) => {
    if (messages.some(({ source }) => source.kind === 'user'))
      await send(agent.session, { event: 'prompt', typed: true });
    return next();
  });

  // First in line, because a listener that allows a call keeps it from those after it.
  context.on(
    'tools/pre-execute',
    async (execution, next) => {
      const { hold, toAgent } = await send(execution.agent?.session, { event: 'before-tool', ...callOf(execution) });
      if (toAgent) advice.set(execution, toAgent);
      return hold ? { kind: 'deny', reason: hold.reason } : next();
    },
    { prepend: true },
  );

  // Not `tools/post-execute`, which also fires for a call that was denied.
  context.on('tools/execute', async (execution, next) => {
    const result = await next();
    const output = execution.name === 'bash' ? textOf(result.content) : undefined;
    const failed = result.isError || (result.value?.exitCode !== undefined && result.value.exitCode !== 0);
    const { toAgent } = await send(execution.agent?.session, {
      event: 'after-tool',
      ...callOf(execution),
      failed,
      output,
    });
    for (const text of [advice.get(execution), toAgent]) if (text) execution.agent?.inject(messageOf(text));
    return result;
  });

  context.on('agent/turn-stopping', async ({ agent }) => {
    const { hold } = await send(agent.session, { event: 'stop', message: finalText(agent.session) });
    if (hold) agent.steer(messageOf(hold.reason));
  });

  context.on('session/event', (session, { type, data }) => {
    if (type === 'turn/end' && data.reason?.kind === 'aborted') void send(session, { event: 'interrupt' });
  });
}

function callOf({ callId, name: tool, arguments: input }: Execution): Call {
  return { call: callId, tool, input };
}

function finalText({ events }: Session): string {
  return textOf(events.findLast(({ type }) => type === 'assistant/message')?.data.message?.content);
}

function textOf(content: Message['content'] = []): string {
  return content.map(({ type, text }) => (type === 'text' ? text : '')).join('');
}

/** The words that run a command as the agent's own are run. None, where there is a sandbox with no way into it. */
function sandboxOf(context: Context, session: Session): string[] | undefined {
  try {
    const policy = context.get('sandboxPolicy')?.resolve({ session });
    if (!policy || policy.mode === 'danger-full-access') return undefined;
    return context.get('sandbox')?.confine(['env'], policy).argv ?? [];
  } catch {
    return [];
  }
}

function messageOf(text: string): Message {
  const message = { id: randomUUID(), role: 'user', source: { kind: 'plugin', plugin: name } };
  return { ...message, content: [{ type: 'text', text }] };
}
