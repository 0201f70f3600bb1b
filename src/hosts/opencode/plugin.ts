import { REFLEX_MS } from '../payloads/reflex.js';
import { Relay, type Sender } from '../plugin/relay.js';
import type { BusEvent, Client, Hooks, UserMessage } from './plugin-api.js';

/** What is known of a session's current turn. */
interface Turn {
  prompt: UserMessage;
  /** The agent's latest message. */
  reply?: { id: string; text: string; isFinal: boolean; isSummary: boolean };
  interrupted?: boolean;
  /** When the agent finished it, in epoch milliseconds. */
  finishedAt?: number;
}

/** In these modes a turn that is over cannot be continued, so each text is offered as a stop while it still can be. */
const HEADLESS = ['run', 'acp'].some((command) => process.argv.includes(command));
/** With a plugin in the project and one for the user, a second judgement would refuse an approved call. */
const LOADED = Symbol.for('countersign');

export async function CountersignPlugin(host: { client: Client; directory: string; [LOADED]?: true }): Promise<Hooks> {
  if (host[LOADED]) return {};
  host[LOADED] = true;
  const { client, directory: cwd } = host;
  const relay = new Relay(tellPerson);
  const turns = new Map<string, Turn>();
  const roots = new Map<string, string>();
  const advice = new Map<string, string>();
  let servers: string[] = [];

  function tellPerson(message: string): void {
    if (HEADLESS) console.error(message);
    else client.tui.showToast({ body: { message, variant: 'warning', duration: 20_000 } }).catch(() => {});
  }

  async function senderOf(id: string): Promise<Sender> {
    if (!roots.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      roots.set(id, parent ? (await senderOf(parent)).session : id);
    }
    const session = roots.get(id) ?? id;
    return { session, subagent: session === id ? undefined : id, cwd };
  }

  /** It names the turn's agent and model, or else OpenCode would switch to the default ones, with their permissions. */
  function feedback(id: string, { prompt }: Turn, text: string): { path: { id: string }; body: object } {
    const { agent, model, system, format } = prompt;
    const parts = [{ type: 'text', text, metadata: { countersign: true } }];
    return { path: { id }, body: { agent, model, variant: model.variant, system, format, parts, noReply: HEADLESS } };
  }

  async function onIdle(session: string, turn: Turn): Promise<void> {
    const { reply } = turn;
    turn.reply = undefined;
    if (!reply?.isFinal || turn.interrupted) return;
    turn.finishedAt = Date.now();
    const stop = { event: 'stop', message: reply.text, ifClaims: HEADLESS ? false : undefined } as const;
    const { hold } = await relay.send({ session, cwd }, stop);
    if (hold && (HEADLESS || turns.get(session) !== turn)) tellPerson(hold.reason);
    else if (hold) await client.session.promptAsync(feedback(session, turn, hold.reason));
  }

  async function onEvent({ type, properties: { sessionID: session = '', info, error } }: BusEvent): Promise<void> {
    const turn = turns.get(session);
    if (!turn) return;
    if (type === 'session.idle') await onIdle(session, turn);
    else if (type === 'session.error' && error?.name === 'MessageAbortedError') {
      turn.interrupted = true;
      await relay.send({ session, cwd }, { event: 'interrupt' });
    } else if (type === 'message.updated' && info?.role === 'assistant') {
      const text = turn.reply?.id === info.id ? turn.reply.text : '';
      const isSummary = info.summary === true;
      turn.reply = { id: info.id, text, isSummary, isFinal: info.finish === 'stop' && !isSummary };
    }
  }

  return {
    config: async ({ mcp = {} }) => void (servers = Object.keys(mcp)),
    event: ({ event }) => onEvent(event).catch((error: unknown) => tellPerson(`Countersign: ${String(error)}`)),
    dispose: () => relay.close(),

    async 'chat.message'({ sessionID }, { message, parts }) {
      const sender = await senderOf(sessionID);
      if (sender.subagent)
        await relay.send(sender, { event: 'brief', prompt: parts.map(({ text = '' }) => text).join('\n') });
      if (sender.subagent || parts.some(({ metadata }) => metadata?.countersign)) return;
      // Nothing marks the prompt by which another plugin keeps the agent going, but it follows the turn at once.
      const isReflex = Date.now() - (turns.get(sessionID)?.finishedAt ?? 0) < REFLEX_MS;
      turns.set(sessionID, { prompt: message });
      await relay.send(sender, { event: 'prompt', typed: !isReflex && parts.some(({ synthetic }) => !synthetic) });
    },

    // OpenCode ignores what this returns. Only a throw stops the tool.
    async 'tool.execute.before'({ sessionID, callID: call, tool }, { args: input }) {
      const sender = await senderOf(sessionID);
      const { hold, toAgent } = await relay.send(sender, { event: 'before-tool', call, tool, input, servers });
      if (hold) throw new Error(hold.reason);
      if (toAgent) advice.set(call, toAgent);
    },

    async 'tool.execute.after'({ sessionID, callID: call, tool, args: input }, result) {
      const sender = await senderOf(sessionID);
      // A command that an interrupt cut short began before it.
      if (turns.get(sender.session)?.interrupted) return;
      const failed = result?.isError === true || (tool === 'bash' && result?.metadata?.exit !== 0);
      const { toAgent } = await relay.send(sender, { event: 'after-tool', call, tool, input, servers, failed });
      const text = [advice.get(call), toAgent].filter(Boolean).join('\n');
      advice.delete(call);
      if (!text || !result) return;
      if (result.content) result.content.push({ type: 'text', text });
      else result.output = `${result.output}\n\n${text}`;
    },

    async 'experimental.text.complete'({ sessionID: session }, { text }) {
      const turn = turns.get(session);
      if (!turn || turn.reply?.isSummary) return;
      if (turn.reply) turn.reply.text += `${text}\n`;
      if (!HEADLESS) return;
      const { hold } = await relay.send({ session, cwd }, { event: 'stop', message: text, ifClaims: true });
      if (hold) await client.session.prompt(feedback(session, turn, hold.reason));
    },
  };
}
