import type { Counts } from '../check.js';
import { ava, bun, jest, mocha, vitest } from './javascript.js';
import { nodeTest, tap } from './tap.js';
import { sum, type Reader, type Run, type Summary } from './summary.js';

const READERS: readonly Reader[] = [nodeTest, tap, vitest, jest, mocha, bun, ava];

/** What pnpm, Turborepo and Bun put before each line of a package's output. */
const PACKAGE_PREFIX = /^[\w@./-]+[ :]test[\w:-]*: ?/gm;

/**
 * Where the runner is known, only its own closing summary counts, so that what a test prints is not taken for it.
 * Behind a script or Make, any number of runners may have run, and all their summaries are added up.
 */
export function readSummary(run: Run, runner: string): Summary | undefined {
  const own = READERS.filter((reader) => reader.runners.includes(runner));
  const unprefixed = { ...run, output: run.output.replace(PACKAGE_PREFIX, '') };
  const parts =
    own.length > 0
      ? own.flatMap((reader) => read(reader, run, !reader.manySummaries) ?? []).slice(0, 1)
      : READERS.flatMap((reader) => read(reader, unprefixed, false) ?? []);
  if (parts.length === 0) return undefined;
  const passedUncounted = parts.some((part) => part.passedUncounted);
  return {
    counts:
      passedUncounted && !parts.some((part) => part.counts?.failed)
        ? undefined
        : total(parts.flatMap((part) => part.counts ?? [])),
    failedTests: parts.flatMap((part) => part.failedTests),
    empty: parts.some((part) => part.empty),
    broken: parts.some((part) => part.broken),
    passedUncounted,
  };
}

function read(reader: Reader, run: Run, lastOnly: boolean): Summary | undefined {
  const counts = total(reader.counts(run).slice(lastOnly ? -1 : 0));
  const empty = reader.empty?.test(run.output);
  const broken = reader.broken?.test(run.output);
  const passedUncounted = !counts?.passed && reader.passedUncounted?.test(run.output);
  if (!counts && !empty && !broken && !passedUncounted) return undefined;
  return { counts, failedTests: reader.failedTests(run), empty, broken, passedUncounted };
}

function total(all: readonly Counts[]): Counts | undefined {
  const of = (field: keyof Counts): number => sum(all.map((counts) => counts[field]));
  return all.length === 0 ? undefined : { passed: of('passed'), failed: of('failed'), skipped: of('skipped') };
}
