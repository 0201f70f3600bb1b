import type { RuleId } from '../rules/index.js';

export type Language = 'python' | 'javascript' | 'perl' | 'ruby' | 'php';

/** A place on disk, as far as reading the program reveals it. Paths are absolute. */
export type Target =
  | { kind: 'path'; path: string }
  /** What a glob or a folder listing yields. Literal `*?[]{}\` are escaped with a backslash. */
  | { kind: 'glob'; pattern: string }
  /** In a temporary file or folder that the program made itself. */
  | { kind: 'scratch' }
  /** `prefix` is how the path starts, when that much is known. */
  | { kind: 'unknown'; prefix?: string };

/** Where a value that was read ends up. One read can give several effects, one for each use. */
export type Use = 'kept' | 'printed' | 'sent';

/** What a program would do, in the order of its source. */
export type Effect =
  | { kind: 'delete'; target: Target; recursive: boolean }
  /** An `edit` rewrites a file that the program has read. */
  | { kind: 'write'; target: Target; mode: 'replace' | 'append' | 'edit' }
  | { kind: 'move' | 'copy'; from: Target; to: Target }
  | { kind: 'read'; target: Target; use: Use; url?: string }
  /** Without a `name`, the environment: all of it, or the lines `NAME=` that match one of the expressions in `only`. */
  | { kind: 'variable'; name?: string; only?: readonly string[]; use: Exclude<Use, 'kept'>; url?: string }
  /**
   * Shell text; an argument list is quoted into it. A part that is not known is written `$(unknown)`.
   * `cwd` is missing when it is not known. `use` is what becomes of the command's output.
   */
  | { kind: 'shell'; command: string; cwd?: string; use: Use }
  /** Parts of `text` that are not known are written `unknown`. `database` is an SQLite file. */
  | { kind: 'sql'; text: string; database?: Target | 'memory' }
  /** A library call that destroys data which is not in a file. */
  | { kind: 'harm'; rule: RuleId; what: string }
  | { kind: 'run-download'; url?: string }
  /** The program evaluates what it reads from standard input. */
  | { kind: 'run-stdin' }
  /** The source is past a limit of the reader, so anything may happen. */
  | { kind: 'unreadable'; reason: string };

export interface ProgramContext {
  /** The arguments after the program's source or file; undefined where one is not known. */
  argv: readonly (string | undefined)[];
  /** The value of an environment variable; undefined if it is unset or not known. */
  env(name: string): string | undefined;
  /** Undefined when it is not known. */
  cwd: string | undefined;
  home: string;
  /** The program's own file, for `__file__` and `__dirname`. */
  script?: string;
}
