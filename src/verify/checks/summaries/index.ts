import type { Counts } from '../check.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { ava, bun, jest, mocha, vitest } from './javascript.js';
import { readJunitReports } from './junit.js';
import { pytest, unittest } from './python.js';
import { minitest, rspec } from './ruby.js';
import { sum, type Reader, type FinishedRun, type Summary } from './summary.js';
import { nodeTest, tap } from './tap.js';

const READERS = [nodeTest, vitest, jest, mocha, bun, ava, tap, pytest, unittest, go, cargo, rspec, minitest];

/** What pnpm, Turborepo and Bun put before each line of a package's output. */
const PACKAGE_PREFIX = /^[\w@./-]+[ :]test[\w:-]*: ?/gm;

/**
 * Where the runner is known, only its own closing summary counts, so that what a test prints is not taken for it.
 * Behind a script, any number of runners may have run, and all their summaries are added up.
 */
export function readSummary(run: FinishedRun, runner: string): Summary | undefined {
  const own = READERS.filter((reader) => reader.runners.includes(runner));
  const closing = own.map((reader) => read(reader, run, !reader.manySummaries)).find(Boolean);
  if (closing) return closing;
  // Also where the script has changed its runner since the check was found.
  const unprefixed = { ...run, output: run.output.replace(PACKAGE_PREFIX, '') };
  return combine([...READERS.map((reader) => read(reader, unprefixed, false)), readJunitReports(run, runner)]);
}

function read(reader: Reader, run: FinishedRun, lastOnly: boolean): Summary | undefined {
  const counts = total(reader.counts(run).slice(lastOnly ? -1 : 0));
  const [empty, broken, passedUncounted] = [reader.empty, reader.broken, reader.passedUncounted].map((sign) => {
    return sign?.test(run.output);
  });
  if (!counts && !empty && !broken && !passedUncounted) return undefined;
  const failedTests = counts?.failed || broken ? reader.failedTests(run) : [];
  return { counts, failedTests, empty, broken, passedUncounted };
}

function combine(summaries: readonly (Summary | undefined)[]): Summary | undefined {
  const parts = summaries.filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  return {
    counts: total(parts.flatMap((part) => part.counts ?? [])),
    failedTests: parts.flatMap((part) => part.failedTests),
    empty: parts.some((part) => part.empty),
    broken: parts.some((part) => part.broken),
    passedUncounted: parts.some((part) => part.passedUncounted),
    details: parts.find((part) => part.details)?.details,
  };
}

function total(all: readonly Counts[]): Counts | undefined {
  const of = (field: keyof Counts): number => sum(all.map((counts) => counts[field]));
  return all.length === 0 ? undefined : { passed: of('passed'), failed: of('failed'), skipped: of('skipped') };
}
