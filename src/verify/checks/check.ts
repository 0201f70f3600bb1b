export type CheckKind = 'tests' | 'build' | 'typecheck' | 'lint';

/** Its key under `[commands]` in the policy. */
export function settingOf(kind: CheckKind): 'test' | Exclude<CheckKind, 'tests'> {
  return kind === 'tests' ? 'test' : kind;
}

/** One command that shows whether a kind of claim is true. Plain JSON. */
export interface Check {
  kind: CheckKind;
  /** A shell line, as shown to people and passed to the guard. */
  command: string;
  /** Where it runs: relative to the project's root, with forward slashes, and `.` for the root itself. */
  folder: string;
  /** The one test runner that the command comes down to, such as `vitest`. Otherwise `shell`. */
  runner: string;
  /** The file, relative to the root, or the setting that the command came from. */
  source: string;
  /** The package script or Make recipe that the command starts. */
  script?: string;
}

export type Outcome = 'passed' | 'failed' | 'no-tests' | 'missing-tool' | 'timed-out';

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

/** What one run of a check showed. Plain JSON. */
export interface Receipt {
  kind: CheckKind;
  command: string;
  folder: string;
  /** Null when it was killed. */
  exitCode: number | null;
  outcome: Outcome;
  /** Absent when the output holds no summary that can be read. */
  counts?: Counts;
  /** Sorted, and free of times and of the root's path, so that the lists of two runs compare. */
  failedTests: string[];
  /**
   * Only on a failure that no assertion caused. `setup`: a dependency is missing or a registry is out of reach.
   * `compile`: the project's own code did not compile or load.
   */
  cause?: 'setup' | 'compile';
  /** The words in a failure's output which suggest that the sandbox caused it. */
  sandboxDenial?: string;
  durationMs: number;
  /** The first failures and the closing summary, without terminal escapes or secrets. */
  excerpt: string;
  treeDigest?: string;
}
