import { execFile } from 'node:child_process';
import type { Reply } from '../../session/events.js';

/** The words that start the launcher's `hook HOST`. `init` defines them at the top of the installed file. */
declare const HOOK_COMMAND: [program: string, ...args: string[]];

export interface Sender {
  /** For a subagent, the session that it works for. */
  session: string;
  subagent?: string;
  cwd: string;
  /** The words that run a command in the agent's sandbox. None, for a sandbox with no way into it. */
  sandbox?: string[];
}

export interface Call {
  call: string;
  tool: string;
  input: unknown;
  /** The MCP servers, where a tool's name does not show where its server's name ends. */
  servers?: string[];
}

export type Message =
  | { event: 'start' | 'interrupt' | 'end' }
  | { event: 'prompt'; typed: boolean }
  | { event: 'brief'; prompt: string }
  | ({ event: 'before-tool' } & Call)
  | ({ event: 'after-tool'; failed: boolean; output?: string } & Call)
  | Stop;

interface Stop {
  event: 'stop';
  message: string;
  /** It counts as a stop only if the message makes claims (true), or only if it makes none (false). */
  ifClaims?: boolean;
}

const LIMIT_MS = 60_000;
/** Checks may run at a stop, and after a sandboxed command that asked for them. */
const CHECKS_LIMIT_MS = 3_600_000;
const CURE =
  'A person can run `countersign init` again, or remove the hook by hand: the top of the plugin file says how.';

/** Carries a host's events to the hook. A session begins with its first event, and its events keep their order. */
export class Relay {
  readonly #sessions = new Map<string, { sender: Sender; latest: Promise<unknown> }>();
  readonly #tellPerson: (text: string) => void;

  constructor(tellPerson: (text: string) => void) {
    this.#tellPerson = tellPerson;
  }

  send(sender: Sender, message: Message): Promise<Reply> {
    const turn = this.#sessions.get(sender.session)?.latest ?? this.#deliver(sender, { event: 'start' });
    const latest = turn.then(() => this.#deliver(sender, message));
    this.#sessions.set(sender.session, { sender, latest });
    return latest;
  }

  /** Ends every session, once its last event has been answered. */
  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map(({ sender }) => this.send(sender, { event: 'end' })));
    this.#sessions.clear();
  }

  /** With no answer, a tool call is refused. Anything else goes on, and the person is told. */
  async #deliver(sender: Sender, message: Message): Promise<Reply> {
    const reply = await runHook(sender, message).catch((error: Error): Reply => {
      const reason = error.message;
      return message.event === 'before-tool' ? { hold: { kind: 'deny', reason } } : { toPerson: reason };
    });
    if (reply.toPerson) this.#tellPerson(reply.toPerson);
    return reply;
  }
}

function runHook(sender: Sender, message: Message): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const [program, ...args] = HOOK_COMMAND;
    const timeout = ['stop', 'after-tool'].includes(message.event) ? CHECKS_LIMIT_MS : LIMIT_MS;
    const payload = JSON.stringify({ ...message, ...sender });
    const hook = execFile(program, args, { timeout, windowsHide: true }, (error, stdout, stderr) => {
      try {
        if (error) throw error;
        resolve(JSON.parse(stdout) as Reply);
      } catch (cause) {
        const fallback = `Countersign gave no answer (${String(cause)}), so ${import.meta.url} cannot go on. ${CURE}`;
        reject(new Error(stderr.trim() || fallback));
      }
    });
    // A hook that dies early closes the pipe, and its exit says why.
    hook.stdin?.on('error', () => {}).end(payload);
  });
}
