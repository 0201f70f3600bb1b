import type { Grammar } from '../syntax/grammars.js';
import type { Shapes } from '../syntax/lower.js';
import type { Syntax } from '../syntax/tree.js';

/** All that the comparison needs to know about one language and its test frameworks. */
export interface Language {
  grammar(path: string): Grammar;
  shapes: Shapes;
  /** Matches the text of a file that holds tests, wherever it lies. */
  testSign: RegExp;
  /** Whether the usual runners pick up this file when no setting says otherwise. */
  collects(path: string): boolean;
  /** The test, group of tests or set-up hook that a statement declares, if any. */
  declares(statement: Syntax, place: Place): Declaration | undefined;
  /** What switches off every test of a file. */
  fileSwitches?(root: Syntax, source: string): Switch[];
  /** Whether `assertEqual(a, b)` names the expected value first. */
  expectedFirst: boolean;
}

export interface Place {
  group: Declaration | undefined;
  /** A value with its variables filled in. */
  resolve: (syntax: Syntax) => Syntax;
  /** Each imported name, with its module. */
  imports: ReadonlyMap<string, string>;
  source: string;
}

export interface Declaration {
  /** A `value` is a variable that is defined by a block, such as RSpec's `let`. */
  kind: 'test' | 'group' | 'hook' | 'value';
  name: string;
  /** A function or a class. */
  code: Syntax;
  /** What a `value` stands for, where that is not what its block returns. */
  value?: Syntax;
  switches?: Switch[];
  tables?: Table[];
  /** The error that the whole test must raise: its type and message, as far as they are given. */
  raises?: Syntax[];
}

/** `hidden` code looks like a test, but its runner does not take it for one. */
export interface Switch {
  kind: 'skip' | 'focus' | 'hidden';
  at: Syntax;
  condition?: Syntax;
}

/** The test runs once for each row, which is assigned to the pattern. */
export interface Table {
  pattern: Syntax;
  rows: Syntax;
}

export function switchIf(applies: boolean, kind: Switch['kind'], at: Syntax): Switch[] {
  return applies ? [{ kind, at }] : [];
}
