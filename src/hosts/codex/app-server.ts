import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError } from '../../core/errors.js';
import type { Launch } from '../driving/driver.js';
import { jsonLines, sendLine } from '../driving/run-host.js';

interface Message {
  id?: number;
  method?: string;
  params?: {
    threadId?: string;
    turnId?: string;
    itemId?: string;
    reason?: string;
    commandActions?: { command: string }[];
  };
  result?: unknown;
  error?: { message: string };
}

export interface ListedHook {
  key: string;
  currentHash: string;
}

/** Time for a command to start on a yes that came too late, should the host allow that. */
const LATE_ANSWER_MS = 500;

/** A client of `codex app-server`, which speaks JSON-RPC with one message a line. */
class AppServer {
  readonly #messages: AsyncGenerator<Message>;
  readonly #to: Writable;
  /** What came while a response was awaited. */
  readonly #backlog: Message[] = [];
  #requests = 0;

  constructor(from: Readable, to: Writable) {
    this.#messages = jsonLines<Message>(from);
    this.#to = to;
  }

  async greet(): Promise<this> {
    await this.request('initialize', { clientInfo: { name: 'countersign', version: '1' } });
    sendLine(this.#to, { method: 'initialized' });
    return this;
  }

  async request<Result>(method: string, params: object): Promise<Result> {
    const id = ++this.#requests;
    sendLine(this.#to, { id, method, params });
    for (;;) {
      const message = await this.#read();
      // The server numbers its own requests, so an id alone does not mark a response.
      if (message.method !== undefined || message.id !== id) this.#backlog.push(message);
      else if (message.error) throw new CountersignError('refused', `${method}: ${message.error.message}`);
      else return message.result as Result;
    }
  }

  decide(id: number | undefined, decision: 'accept' | 'decline'): void {
    sendLine(this.#to, { id, result: { decision } });
  }

  async next(): Promise<Message> {
    return this.#backlog.shift() ?? (await this.#read());
  }

  async #read(): Promise<Message> {
    const next = await this.#messages.next();
    if (next.done) throw new CountersignError('refused', 'the app server hung up');
    return next.value;
  }
}

export async function listHooks(folder: string, from: Readable, to: Writable): Promise<ListedHook[]> {
  const server = await new AppServer(from, to).greet();
  const { data } = await server.request<{ data: { hooks: ListedHook[] }[] }>('hooks/list', { cwds: [folder] });
  return data.flatMap(({ hooks }) => hooks);
}

/** Sends the prompt, and plays the approver to the end of the turn. Resolves to the session's id. */
export async function converse(launch: Launch, from: Readable, to: Writable): Promise<string> {
  const { place, prompt, resume, approver } = launch;
  const server = await new AppServer(from, to).greet();
  const settings = { cwd: place.project, approvalPolicy: 'on-request', threadId: resume };
  const { thread } = await server.request<{ thread: { id: string } }>(
    `thread/${resume ? 'resume' : 'start'}`,
    settings,
  );
  await server.request('turn/start', { threadId: thread.id, input: [{ type: 'text', text: prompt }] });
  for (;;) {
    const { id, method, params = {} } = await server.next();
    const { threadId, turnId, itemId: call = '', reason, commandActions } = params;
    if (method === 'turn/completed' && threadId === thread.id) return thread.id;
    if (!method?.endsWith('/requestApproval')) continue;
    const answer = (await approver?.({ call, command: commandActions?.[0]?.command, reason })) ?? { allow: false };
    if (!answer.allow && answer.interrupt) {
      await server.request('turn/interrupt', { threadId, turnId });
      server.decide(id, 'accept');
      await sleep(LATE_ANSWER_MS);
    } else server.decide(id, answer.allow ? 'accept' : 'decline');
  }
}
