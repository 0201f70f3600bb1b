import { digest } from './digest.js';

/** What a tool call asks for, with the host's field names gone. Paths may be relative to the action's `cwd`. */
export type Operation =
  /** With `typedInto`, the host lets the agent type into the running command, and shows that text to no hook. */
  | { kind: 'shell'; command: string; dialect: 'bash' | 'powershell'; typedInto?: boolean }
  | { kind: 'read'; path: string }
  /** Prints the lines under `path` that match; `glob` narrows the files. */
  | { kind: 'search'; path: string; pattern: string; glob?: string }
  /** A file tool creates, rewrites or edits the file. `content` is the text that it adds. */
  | { kind: 'write'; path: string; content?: string }
  | { kind: 'delete'; path: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'mcp'; server: string; tool: string; input: unknown };

/** One tool call: the unit that is judged, approved and recorded. */
export interface Action {
  /** The host's name for the tool. */
  tool: string;
  /** The input as the host sent it, less cosmetic fields such as a command's description. */
  input: unknown;
  cwd: string;
  /** Empty for a tool with no effect that the guard knows. */
  operations: Operation[];
}

export function shellAction(command: string, cwd: string): Action {
  return { tool: 'Bash', input: { command }, cwd, operations: [{ kind: 'shell', command, dialect: 'bash' }] };
}

export function actionDigest({ tool, input, cwd }: Pick<Action, 'tool' | 'input' | 'cwd'>): string {
  return digest({ tool, input, cwd });
}
