/** The part of DeepSeek Harness's plugin interface that `plugin.ts` uses. */

export interface Message {
  content: { type: string; text?: string }[];
  source: { kind: string };
}

export interface SessionEvent {
  type: string;
  data: { message?: Message; reason?: { kind?: string } };
}

export interface Session {
  header: { id: string; cwd?: string; parentSession?: string; origin?: string };
  events: readonly SessionEvent[];
}

export interface Agent {
  session: Session;
  /** Keeps the turn going. */
  steer(message: Message): void;
  /** Adds to the next step, if there is one. */
  inject(message: Message): void;
}

export interface Execution {
  callId: string;
  name: string;
  arguments: unknown;
  agent?: Agent;
}

interface Result {
  isError: boolean;
  value?: { exitCode?: number | null };
  content?: Message['content'];
}

interface Events {
  'agent/pre-step': (step: { agent: Agent; messages: Message[] }, next: () => Promise<unknown>) => Promise<unknown>;
  'agent/turn-stopping': (turn: { agent: Agent }) => Promise<void>;
  'tools/pre-execute': (execution: Execution, next: () => Promise<unknown>) => Promise<unknown>;
  'tools/execute': (execution: Execution, next: () => Promise<Result>) => Promise<Result>;
  'session/event': (session: Session, event: SessionEvent) => void;
}

interface Services {
  shellEnv: { register(source: { name: string; variables: object; resolve(execution: Execution): object }): void };
  sandboxPolicy: { resolve(request: { session: Session }): { mode: string } };
  sandbox: { confine(argv: string[], policy: object): { argv: string[] } };
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** Runs `use` once the named services are there. */
  inject(names: (keyof Services)[], use: (services: Services) => void): void;
  effect(setUp: () => () => Promise<void>): void;
}

/** Where the plugin is at work. There is one mount for the whole machine, so it lists the projects. */
export interface Reach {
  everywhere?: boolean;
  projects?: string[];
}
