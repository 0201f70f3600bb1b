import { filesOnDisk } from '../files.js';
import { captures, fromTotal, numberAfter, type Reader, type FinishedRun } from './summary.js';

/** The same block closes the TAP report (#) and the spec report (ℹ). */
const NODE_SUMMARY = /^[#ℹ] tests \d+\n[#ℹ] suites \d+(\n[#ℹ] \w+ \d+)+/gm;
/** A file that stands as a test. A suite that is named after a file comes after its own, indented, tests. */
const PASSED_FILE = /^(?<!^ .*\n)(?:ok \d+ -|✔) (.+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$/gm;

export const nodeTest: Reader = {
  runners: ['node:test'],
  counts: (run) => {
    let start = 0;
    return [...run.output.matchAll(NODE_SUMMARY)].map(({ 0: text, index }) => {
      const files = captures(run.output.slice(start, index), PASSED_FILE);
      start = index;
      return {
        passed: Math.max(0, numberAfter(text, 'pass') - files.filter((file) => testsNothing(file, run)).length),
        failed: numberAfter(text, 'fail|cancelled'),
        skipped: numberAfter(text, 'skipped|todo'),
      };
    });
  },
  failedTests: ({ output }) => [...failedInTap(output), ...failedInSpec(output)],
  empty: /^Could not find '.*'$/m,
};

/** Node counts a file that ran no test as one that passed. That is only right for a plain script of assertions. */
function testsNothing(file: string, { cwd }: FinishedRun): boolean {
  const source = file.includes('test') ? filesOnDisk(cwd).read(file) : undefined;
  return source !== undefined && (source.includes('node:test') || !/assert|expect|should|throw/.test(source));
}

function failedInSpec(output: string): string[] {
  const failures = output.matchAll(/^test at (.+):\d+:\d+\n✖ (.+?)(?: \([\d.]+ms\))?$/gm);
  return [...failures].map(([, file, name]) => (file === name ? `${file}` : `${file} > ${name}`));
}

/** Tape, node-tap, `ava --tap`, and any program that prints a plan and its test points. */
export const tap: Reader = {
  runners: ['ava', 'mocha'],
  counts: ({ output }) => {
    if (!/^1\.\.\d+/m.test(output) || output.search(NODE_SUMMARY) !== -1) return [];
    const points = output.match(/^(not )?ok( \d.*| - .*)?$/gm) ?? [];
    const run = points.filter((point) => !DIRECTIVE.test(point));
    const failed = run.filter((point) => point.startsWith('not')).length;
    return [fromTotal(points.length, failed, points.length - run.length)];
  },
  failedTests: ({ output }) => failedInTap(output),
  broken: /^Bail out!/m,
};

const DIRECTIVE = /(?<!\\)# (SKIP|TODO)/i;
/** The start of a subtest, or a failed point and the file that Node gives within the next few lines. */
const SUITE_OR_FAILURE =
  /^( *)(?:# Subtest: (.*)|not ok \d* ?(?:- )?(.*)(?:(?:\n.*){0,3}?\n *location: '(.*):\d+:\d+')?)$/gm;

/** Each failed test with the suites around it. A suite that failed only for its tests is left out. */
function failedInTap(output: string): string[] {
  const failed: string[] = [];
  const suites: string[] = [];
  let lastFailedDepth = 0;
  for (const [, indent = '', suite, point, file] of output.matchAll(SUITE_OR_FAILURE)) {
    const depth = Math.floor(indent.length / 4);
    const name = point?.replace(/ # time=.*/, '');
    if (name === undefined) {
      suites.splice(depth, Infinity, suite ?? '');
      lastFailedDepth = Math.min(lastFailedDepth, depth);
    } else if (!DIRECTIVE.test(name)) {
      const place = file === undefined || file === name ? [] : [file];
      if (lastFailedDepth <= depth) failed.push([...place, ...suites.slice(0, depth), name].join(' > '));
      lastFailedDepth = depth;
    }
  }
  return failed;
}
