import { captures, countsIn, type Reader } from './summary.js';

const USUAL_WORDS = { passed: 'passed', failed: 'failed', skipped: 'skipped|todo' };

export const vitest: Reader = {
  runners: ['vitest'],
  counts: countsIn(/^ +Tests {2}(\d+ \w+.* \(\d+\)|no tests)$/gm, USUAL_WORDS),
  failedTests: ({ output }) => captures(output, /^ FAIL {2}(.+?)(?: \[ .* \])?$/gm),
  empty: /^No test files found/m,
  broken: /^ Test Files {2}\d+ failed|^ +Errors {2}\d+ errors?$/m,
};

export const jest: Reader = {
  runners: ['jest'],
  counts: countsIn(/^Tests: +(\d+ \w+, )*\d+ total$/gm, USUAL_WORDS),
  failedTests: ({ output }) => {
    const headings = /^ ?FAIL +(.+?)(?: \([\d.]+ m?s.*\))?$|^ {2}● (?!Console$)(.+)$/gm;
    return underFiles(output, headings);
  },
  empty: /^No tests found/m,
  broken: /^Test Suites: \d+ failed/m,
};

export const bun: Reader = {
  runners: ['bun'],
  counts: countsIn(/^ *\d+ pass\n( *\d+ .*\n){1,10}(?=Ran \d+ test)/gm, {
    passed: 'pass',
    failed: 'fail',
    skipped: 'skip|todo',
  }),
  failedTests: ({ output }) => {
    // The list that closes a long run repeats the failures without their files.
    const [report = ''] = output.split(/^\d+ tests? failed:$/m);
    return underFiles(report, /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$|^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$/gm);
  },
  empty: /^(error: )?(No tests found|0 test files matching|regex .* matched 0 tests)/m,
};

/** `pattern` captures either a file's heading or, second, a failed test under it. */
function underFiles(output: string, pattern: RegExp): string[] {
  let file = '';
  return [...output.matchAll(pattern)].flatMap(([, heading, test]) => {
    file = heading ?? file;
    return test === undefined ? [] : `${file} > ${test}`;
  });
}

export const mocha: Reader = {
  runners: ['mocha'],
  counts: countsIn(/^ +\d+ passing \(\w+\)(\n +\d+ (pending|failing))*/gm, {
    passed: 'passing',
    failed: 'failing',
    skipped: 'pending',
  }),
  failedTests: ({ output }) => {
    // Each failure opens with its number and its suites, one to a line, and a colon ends the test's own title.
    const failures = output.slice(output.search(/^ +\d+ failing$/m));
    return captures(failures, /^ {2}\d+\) ((?:.+\n {5,}){0,20}?.+):$/gm).map((title) => title.replace(/\n +/g, ' > '));
  },
  empty: /^Error: No test files found/m,
};

const avaSummaries = countsIn(/(^ {2}\d+ (tests? (passed|failed|skipped|todo)|known failures?|hooks? failed)\n)+/gm, {
  passed: 'tests? passed',
  failed: '(?:test|hook)s? failed',
  skipped: 'tests? (?:skipped|todo)',
});

export const ava: Reader = {
  runners: ['ava'],
  // A summary with failures leaves out the tests that passed.
  counts: (run) =>
    avaSummaries(run).map((counts) => {
      return counts.failed === 0 ? counts : { ...counts, passed: captures(run.output, /^ {2}✔ (.)/gm).length };
    }),
  // The title is followed by the assertion's message, with nothing between them. It stands alone in the details.
  failedTests: ({ output }) => {
    const marked = captures(output, /^ {2}✘ \[fail\]: (.+)$/gm);
    const details = new Set(captures(output.slice(output.search(/^ {2}─$/m)), /^ {2}(\S.*)$/gm));
    return marked.map((line) => {
      const words = line.split(' ');
      while (words.length > 1 && !details.has(words.join(' '))) words.pop();
      return words.join(' ');
    });
  },
  empty: /^ {2}[✘⚠] (Couldn’t find any (files to test|matching tests)|No tests found)/m,
  broken: /^ {2}\d+ (uncaught exception|unhandled rejection)s?$/m,
};
