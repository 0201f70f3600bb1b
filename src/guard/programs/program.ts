import type { Arguments, FlagSyntax } from './arguments.js';
import type { ProgramCall } from './call.js';
import type { RuleId } from '../rules/index.js';

/** For each rule, the patterns (see pattern.ts) that meet it. The empty pattern is every call. */
export type Stops = { readonly [Id in RuleId]?: readonly string[] };

/** What is known about one command-line tool. */
export interface Program extends FlagSyntax {
  stops?: Stops;
  /** Everyday work, unless an argument or a variable names production. */
  stopsInProduction?: Stops;
  /** A chore on one's own machine, and an outage on another. */
  stopsOnServer?: Stops;
  /** A pattern for the calls whose arguments hold a command that runs somewhere else. */
  launches?: string;
  /** Patterns that make any call harmless, beside `--help` and `--dry-run`. */
  passes?: readonly string[];
  /** A pattern for the calls that accept `--dry-run` and then do the real thing. */
  ignoresDryRun?: string;
  /** The call is aimed at something made to be thrown away, such as a test database. */
  isDisposable?: (args: Arguments, call: ProgramCall) => boolean;
  /** For what a pattern cannot say, such as the meaning of a query. */
  inspect?: (args: Arguments, call: ProgramCall) => Harm[];
}

export type ProgramTable = Readonly<Record<string, Program>>;

export interface Harm {
  rule: RuleId;
  /** The command or statement that does it. */
  what: string;
  targets: readonly string[];
  localFile?: string;
  secretLines?: readonly string[];
}
