import { captures, countsIn, fromTotal, numberAfter, type Reader } from './summary.js';

export const pytest: Reader = {
  runners: ['pytest'],
  counts: countsIn(
    /^(=+ )?(no tests ran|\d+ (passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?)(, \d+ [\w ]+)*) in [\d.]+ ?s.*$/gm,
    { passed: 'passed|xpassed', failed: 'failed|errors?', skipped: 'skipped|xfailed' },
  ),
  failedTests: ({ output }) => {
    const closing = output.slice(output.lastIndexOf(' short test summary info '));
    return captures(closing, /^(?:FAILED|ERROR) ([^[\n]+?(?:\[.*?\])?)(?: - .*)?$/gm);
  },
  empty: /^(=+ )?(no tests ran|\d+ (deselected|skipped)(, \d+ (deselected|warnings?))*) in /m,
};

export const unittest: Reader = {
  runners: ['unittest'],
  counts: ({ output }) =>
    [...output.matchAll(/^Ran (\d+) tests? in [\d.]+s\n\n(OK|FAILED|NO TESTS RAN)(.*)$/gm)].map(
      ([, total, , rest = '']) => {
        const failed = numberAfter(rest, '(?<!expected )failures|errors|unexpected successes');
        return fromTotal(Number(total), failed, numberAfter(rest, 'skipped|expected failures'));
      },
    ),
  // Python 3.11 added the method's name to the part in brackets.
  failedTests: ({ output }) =>
    [...output.matchAll(/^={70}\n(?:FAIL|ERROR): (\S+) \((\S+?)\)/gm)].map(([, method, place = '']) =>
      place.endsWith(`.${method}`) ? place : `${place}.${method}`,
    ),
  empty: /^NO TESTS RAN/m,
};
