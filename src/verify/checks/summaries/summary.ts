import type { Counts } from '../check.js';

export interface FinishedRun {
  /** Plain text, with paths relative to `cwd`. */
  output: string;
  cwd: string;
  /** Epoch milliseconds. */
  startedAt: number;
}

/** What the runners in a run said about their tests. */
export interface Summary {
  counts?: Counts;
  failedTests: string[];
  /** The runner said that it found no tests, which to some is an error. */
  empty?: boolean;
  /** The runner reported a failure that belongs to no test. */
  broken?: boolean;
  /** Tests passed, but the runner did not count them. */
  passedUncounted?: boolean;
  /** Messages of failures that are not in the output. */
  details?: string;
}

/** Reads one runner's report. */
export interface Reader {
  /** The runners, by name, that print this format. */
  runners: readonly string[];
  /** The counts of each summary, in order. */
  counts(run: FinishedRun): Counts[];
  /** One run of the runner prints many summaries, such as one for each package. */
  manySummaries?: true;
  failedTests(run: FinishedRun): string[];
  empty?: RegExp;
  broken?: RegExp;
  passedUncounted?: RegExp;
}

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => (match[1] ?? '').trim());
}

/** The sum of the numbers that come before these words, as in "2 failed, 1 error". */
export function numberBefore(text: string, words: string): number {
  return sum(captures(text, new RegExp(String.raw`\b(\d+) (?:${words})\b`, 'g')).map(Number));
}

/** The sum of the numbers that come after these words, as in "failures=2" and "# fail 2". */
export function numberAfter(text: string, words: string): number {
  return sum(captures(text, new RegExp(String.raw`(?:${words})[ =:]+(\d+)`, 'g')).map(Number));
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

/** Counts from summaries such as "3 passed, 1 failed". `words` are the runner's own for each count. */
export function countsIn(summaries: RegExp, words: Record<keyof Counts, string>): Reader['counts'] {
  return ({ output }) =>
    (output.match(summaries) ?? []).map((text) => ({
      passed: numberBefore(text, words.passed),
      failed: numberBefore(text, words.failed),
      skipped: numberBefore(text, words.skipped),
    }));
}

/** For runners that give a total and not the number that passed. */
export function fromTotal(total: number, failed: number, skipped: number): Counts {
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}
