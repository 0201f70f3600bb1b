import type { Holes, Reach } from './holes.js';
import type { Flow, Scope } from './scope.js';
import type { ParsedScript, SyntaxNode } from './syntax.js';

/** Another machine, or a container. */
export interface Place {
  name: string;
  /** A container that starts from an image: only what is mounted into it outlives it. */
  mounts?: readonly { inside: string; outside: string }[];
  /** Such a container that gets no variables but those that the command spells out. */
  isBare?: boolean;
}

export type Jump = 'exit' | 'return' | 'break' | 'continue';

/** What surrounds a command, apart from the shell's state. */
export interface Frame {
  stdin: string | undefined;
  /** Where `stdin` is undefined, the agent can still type into the program later, unseen. */
  typedInto?: boolean;
  out: (text: string) => void;
  place?: Place | undefined;
  /** Which command of which pipeline this is. A pipeline's commands run at the same time. */
  stage?: { pipeline: object; command: SyntaxNode };
  /** Inside a script that was on disk before the command: its variables are presumed set, and its gaps are its own. */
  stored: boolean;
  /** Where `exit`, `return`, `break` and `continue` leave their state for the construct that they end. */
  jumps: Record<Jump, Scope[]>;
  traps: string[];
}

export interface Site {
  scope: Scope;
  frame: Frame;
}

/** One run of a program, with its words expanded. */
export interface Call extends Site {
  /** The first word, as written. */
  name: string;
  /** Its base name. */
  program: string;
  args: readonly string[];
}

export type FileKind = 'file' | 'folder' | 'missing' | 'unknown';

/** The world outside the shell. Nothing is really run: the machine notes what would happen. */
export interface Machine {
  /** Returns false for a program that it knows nothing about. */
  run(call: Call): boolean;
  /** Sees every call, also of builtins and wrappers. */
  observe(call: Call): void;
  read(file: string, site: Site): string;
  /** Opens a file, which may empty it, and returns what takes the text that is then written. */
  open(file: string, mode: 'replace' | 'append', site: Site): (text: string) => void;
  /** Text reaches the agent. */
  show(text: string): void;
  kindOf(file: string, site: Site): FileKind;
  /** The matches of a word with wildcards, if they can be known. They are looked for as they are taken. */
  glob(word: string, site: Site, reach: Reach): Iterable<string>;
  /** The text of a script that is about to run, unless it is not one to follow. */
  script(file: string, call: Call): { text: string; stored: boolean } | undefined;
  /** Text is about to run as code. Returns false if it is dealt with and need not be read. */
  admit(code: string, site: Site): boolean;
  unreadable(reason: string, site: Site): void;
  /** What follows may not run at all. Returns what ends that stretch. */
  enterBranch(): () => void;
  /** What follows runs even if the statement before it has failed. */
  carryOn(): void;
}

/** The interpreter, as its parts and its machine see it. */
export interface Shell {
  readonly holes: Holes;
  readonly machine: Machine;
  execute(node: SyntaxNode, site: Site): Flow;
  /** Runs text in the current shell, like `eval`. */
  evaluate(code: string, site: Site): Flow;
  /** Runs text in a shell of its own, which ends with it. */
  spawn(code: string, site: Site): void;
  /** Runs a substitution and returns its output. */
  capture(script: ParsedScript | undefined, site: Site): string;
  /** Runs expanded words as a command, without looking for a function of that name. */
  invoke(words: readonly string[], site: Site): Flow;
}
