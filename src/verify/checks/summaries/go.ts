import type { Reader } from './summary.js';

/** A result does not start its line after a test that printed no newline. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$|^(?:ok {2}|FAIL)\t(\S+)/gm;

export const go: Reader = {
  runners: ['go'],
  counts: ({ output }) => {
    const tests = resultsIn(output);
    const count = (status: string): number => tests.filter((test) => test.status === status).length;
    return tests.length === 0 ? [] : [{ passed: count('PASS'), failed: count('FAIL'), skipped: count('SKIP') }];
  },
  failedTests: ({ output }) => resultsIn(output).flatMap(({ status, name }) => (status === 'FAIL' ? name : [])),
  empty: /^(\? {3}|ok {2})\t.*\[no test(s to run| files)\]$|^no packages to test$/m,
  broken: /^FAIL\t\S+/m,
  // Without `-v`, a package that passes is one line.
  passedUncounted: /(?<!^PASS\n(?:coverage: .*\n)?)^ok {2}\t(?!.*\[no tests to run\])/m,
};

/** Tests, named with their package. One that has subtests counts only where it failed and none of them did. */
function resultsIn(output: string): { status: string; name: string }[] {
  const results: { status: string; name: string }[] = [];
  let tests: { status: string; name: string }[] = [];
  for (const [, status = '', name = '', pkg] of output.matchAll(RESULT)) {
    if (pkg === undefined) {
      tests.push({ status, name });
      continue;
    }
    const parentOf = (test: { name: string }): string => test.name.slice(0, Math.max(0, test.name.lastIndexOf('/')));
    const parents = new Set(tests.map(parentOf));
    const explained = new Set(tests.filter((test) => test.status === 'FAIL').map(parentOf));
    for (const test of tests) {
      const standsAlone = !(test.status === 'FAIL' ? explained : parents).has(test.name);
      if (standsAlone) results.push({ status: test.status, name: `${pkg} > ${test.name}` });
    }
    tests = [];
  }
  return results;
}
