import type { HookEvent, Reply } from '../session/events.js';

export interface HookOutput {
  stdout?: string;
  stderr?: string;
  exitCode: number;
}

/** The circumstances of one hook call. */
export interface HookContext {
  env: NodeJS.ProcessEnv;
  /** The shell words by which Countersign can be run here. */
  command: string;
  deadline: number;
  /** The argument after the host's id: the event, where payloads do not name it, or else the scope of the entry that ran. */
  eventName?: string;
  /**
   * The host ran the hook that is installed for Claude Code, and has none of its own.
   * So only the events that Claude Code also has will arrive, in the dialect that the host uses for such hooks.
   */
  borrowed?: boolean;
}

export interface HookCall {
  event: HookEvent;
  answer(reply: Reply): HookOutput;
}

/** Translates between a host and the session. It holds no policy. */
export interface HookAdapter {
  /**
   * The event, and how to answer it. Undefined for an event that is of no use. Throws on a payload that is not valid.
   * It must use nothing up before `answer`: a call that the resident process hands back is read a second time.
   */
  read(payload: unknown, context: HookContext): HookCall | undefined | Promise<HookCall | undefined>;
  /** The answer to an event that is of no use, for a host that takes silence for a failure. */
  noOpinion?(payload: unknown, context: HookContext): HookOutput;
  /** Blocks the call, unless `input`, which may be cut off or broken, is plainly not about a tool that is yet to run. */
  fail(input: string, message: string, context: HookContext): HookOutput;
  /** For hooks that other hosts run as well: the id of the one that made this call, if it is not this adapter's own. */
  borrower?(payload: unknown, context: HookContext): string | undefined;
  /** For a host that also runs Claude Code's hooks: whether its own will see this call, so that the borrowed one stands down. */
  hasOwnHooks?(payload: unknown, context: HookContext): boolean;
}
