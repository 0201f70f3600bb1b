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
}

/** Translates between a host and the session. It holds no policy. */
export interface HookAdapter {
  /** The event, and how to answer it. Undefined for an event that is of no use. Throws on a payload that is not valid. */
  read(payload: unknown, context: HookContext): { event: HookEvent; answer(reply: Reply): HookOutput } | undefined;
  /** Blocks the call, unless `input`, which may be cut off or broken, is plainly not about a tool that is yet to run. */
  fail(input: string, message: string): HookOutput;
}
