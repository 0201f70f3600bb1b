import { shellQuote } from '../core/text.js';
import { runProcess, type ProcessOptions, type ProcessResult } from './process.js';

/** A way into the sandbox in which a host runs the agent's commands. */
export interface Sandbox {
  /** A program and its first arguments. It runs the command that follows them inside the sandbox. */
  command: readonly string[];
  /** The folder to start that program in. It may read settings there, so this is never one that a check chose. */
  folder: string;
  network: boolean;
}

/** `unreachable` is a sandbox that there is, or may be, with no way into it. Undefined is none. */
export type Confinement = Sandbox | 'unreachable' | undefined;

export function allowsNetwork(sandbox: Confinement): boolean {
  return sandbox === undefined || (sandbox !== 'unreachable' && sandbox.network);
}

/** Runs a shell line, inside `sandbox` if there is one. */
export function runConfined(
  line: string,
  options: ProcessOptions,
  sandbox: Sandbox | undefined,
): Promise<ProcessResult> {
  if (!sandbox) return runProcess(line, options);
  // Added variables are set only inside, since they could steer the program that sets the sandbox up.
  const variables = Object.entries(options.env ?? process.env);
  const inherited = variables.filter(([name, value]) => process.env[name] === value);
  const added = variables.flatMap(([name, value]) =>
    value === undefined || process.env[name] === value ? [] : `${name}=${value}`,
  );
  const script = `exec 2>&1; cd ${shellQuote(options.cwd)} || exit; ${line}`;
  return runProcess([...sandbox.command, 'env', ...added, 'bash', '-c', script], {
    ...options,
    cwd: sandbox.folder,
    env: Object.fromEntries(inherited),
  });
}
