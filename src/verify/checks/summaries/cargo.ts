import { captures, countsIn, type Reader } from './summary.js';

export const cargo: Reader = {
  runners: ['cargo'],
  counts: countsIn(/^test result: (ok|FAILED)\. \d+ passed;.*$/gm, {
    passed: 'passed',
    failed: 'failed',
    skipped: 'ignored',
  }),
  manySummaries: true,
  // A documentation test is named with its line, which any edit above it changes.
  failedTests: ({ output }) =>
    captures(output, /^failures:\n((?: {4}.+\n)+)\ntest result/gm)
      .flatMap((list) => list.split(/\n +/))
      .map((name) => name.replace(/ \(line \d+\)/, '')),
};
