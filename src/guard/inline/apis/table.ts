import type { BehaviourName } from '../behaviours/index.js';

/** Names that stand for something outside the program. */
export type Special =
  | 'environment'
  | 'arguments'
  | 'stdin'
  | 'script'
  | 'scriptFolder'
  | 'separator'
  | 'interpreter'
  | 'import';

/**
 * A language's library, as names separated by white space. `os.{a,b}` is short for `os.a os.b`.
 * `#name` is a method of any value, and `Path#name` one of a path object.
 */
export interface ApiTable {
  calls: Partial<Record<BehaviourName, string>>;
  /** Members that are read without a call. */
  properties?: Partial<Record<BehaviourName, string>>;
  specials: Partial<Record<Special, string>>;
  /** How many entries of the argument list come before the program's own. */
  leadingArguments: number;
  /** Brings the spellings of one name together. */
  normalise?(name: string): string;
}
