import { captures, fromTotal, numberBefore, type Reader } from './summary.js';

export const rspec: Reader = {
  runners: ['rspec'],
  counts: ({ output }) =>
    captures(output, /^(\d+ examples?, \d+ failures?.*)$/gm).map((text) =>
      fromTotal(numberBefore(text, 'examples?'), numberBefore(text, 'failures?'), numberBefore(text, 'pending')),
    ),
  failedTests: ({ output }) =>
    [...output.matchAll(/^rspec '?\.\/(.+?)(?::\d+|\[[\d:]+\])'? # (.*)$/gm)].map(
      ([, file, name]) => `${file} > ${name}`,
    ),
  broken: /^\d+ examples?, .* errors? occurred outside of examples/m,
};

/** Test::Unit's summary has the same shape. */
export const minitest: Reader = {
  runners: ['minitest', 'rake'],
  counts: ({ output }) =>
    captures(output, /^(\d+ (?:runs|tests), \d+ assertions, .*)$/gm).map((text) => {
      const skipped = numberBefore(text, 'skips|pendings|omissions');
      return fromTotal(numberBefore(text, 'runs|tests'), numberBefore(text, 'failures|errors'), skipped);
    }),
  failedTests: ({ output }) => captures(output, /^ *(?:\d+\) )?(?:Failure|Error):\n(.+?)(?: \[.*:\d+\])?:$/gm),
};
