import type { GuardRule } from '../rule.js';

/** One program about to run, with its wrappers (sudo, npx, ssh, xargs) already taken off. */
export interface ProgramCall {
  /** The base name. */
  program: string;
  /** It is called by its path, as a project's own program or script is. */
  isScript?: boolean;
  /** A part that is unknown until the command runs is shown as its source text, such as `$table`. */
  args: readonly string[];
  /** Standard input, when its text is known. */
  stdin?: string;
  /** The variables that the command line sets for it. */
  env: Readonly<Record<string, string | undefined>>;
  /** It runs on another machine or in a container. */
  remote: boolean;
  /** A file's text. The path is relative to the program's folder, or absolute. */
  readFile(path: string): string | undefined;
  session?: { id: string; startedAt: string };
  /** The programs whose output becomes its arguments, through `xargs`, `$(...)` or a variable set from one. */
  argumentsFrom?: readonly { program: string; args: readonly string[] }[];
  /** For a past transcript: the running processes say nothing about it. */
  stateUnknown?: boolean;
}

export interface ProgramMatch {
  rule: GuardRule;
  /** Names the target. */
  message: string;
  /** Keys of the harm that do not depend on the route to it. */
  subjects: string[];
  /** The harm is confined to this database file, as written in the command, so it is none if the file is scratch. */
  localFile?: string;
  /** The harm is in the program's output: a secret if it is shown or sent elsewhere, and a dump only if it is sent. */
  output?: 'secret' | 'dump';
  /** Where they are known, the lines of that output which hold a secret, so that a filter can leave them out. */
  secretLines?: readonly string[];
}
