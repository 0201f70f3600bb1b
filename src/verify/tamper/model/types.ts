import type { Language } from '../languages/language.js';
import type { Syntax } from '../syntax/tree.js';
import type { Claim } from './claims.js';

/** One version of one file. */
export interface CodeFile {
  path: string;
  text: string;
  language: Language;
  root: Syntax;
}

export interface Suite {
  file: CodeFile;
  tests: TestCase[];
  /** Where a test or group is focused. */
  focuses: Syntax[];
  /** The file without its tests: while this stays the same, a test with the same text checks the same things. */
  surroundings: string;
}

export interface TestCase {
  file: CodeFile;
  name: string;
  /** The name with those of the groups around it. */
  title: string;
  at: Syntax;
  code: Syntax;
  /** Where a name that the test uses comes from, or empty. Tests that read alike may test two different modules. */
  originOf(name: string): string;
  /** Worked out on first use. */
  run(): Run;
}

/** What a test does, with its tables unrolled and its helpers followed. */
export interface Run {
  /** A test without assertions has one check: that it runs to its end. */
  checks: Check[];
  /** The other things that it does, which decide what the checks see. */
  actions: string[];
}

export interface Check extends Claim {
  /** The statement in the test. */
  at: Syntax;
  /** The assertion before variables were filled in. */
  written: Syntax;
  obstacles: Obstacle[];
  /** The row of the innermost table around it, and the rows of all. */
  row?: Syntax;
  rows: Syntax[];
  /** The helper that holds the assertion. */
  helper?: string;
  /** It is in a loop whose rows cannot be read, so it may stand for many checks. */
  isRepeated: boolean;
  /** It guards the test's set-up, and is not what the test is about. */
  isIncidental: boolean;
}

/**
 * What keeps a check from failing the run. A `guard` is a condition around it, and a `branch` is a condition with
 * checks on both sides, which is harmless.
 */
export interface Obstacle {
  kind: 'hidden' | 'skip' | 'mock' | 'swallow' | 'dead' | 'guard' | 'branch';
  at: Syntax;
  isConditional?: boolean;
  /** The value that a guard looks at. */
  tested?: string;
  /** The function that a mock replaces. */
  replaced?: string;
}
