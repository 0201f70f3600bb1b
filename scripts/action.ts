/** The GitHub Action's one step. docs/ci.md gives the same checks as plain commands. */
import { randomUUID } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../src/core/errors.js';
import { printable } from '../src/core/text.js';
import { EXIT_CODES, worst, type Verdict } from '../src/core/verdict.js';
import { checkChains } from './action/chains.js';
import { checkPolicy, checkSecrets, checkWork } from './action/checks.js';
import { openJob } from './action/job.js';
import { summaryOf, type Result } from './action/summary.js';

function main(): number {
  const job = openJob();
  appendTo('GITHUB_OUTPUT', `evidence=${job.pack}\n`);
  // The pull request's own code runs last, so that it cannot change what the other checks read.
  const results = [checkSecrets, checkPolicy, checkChains, checkWork].flatMap((check): Result[] => {
    try {
      return check(job);
    } catch (error) {
      return [{ name: 'Inputs', verdict: 'fail', output: messageOf(error) }];
    }
  });
  const verdict = verdictOf(results);
  const summary = summaryOf(verdict, job.base, results);
  writeFileSync(path.join(job.pack, 'summary.md'), summary);
  appendTo('GITHUB_STEP_SUMMARY', summary);
  appendTo('GITHUB_OUTPUT', `verdict=${verdict}\n`);
  for (const result of results) console.log(printable(`\n== ${result.name}\n${result.output}`));
  return EXIT_CODES[verdictOf(results.filter(({ isAdvisory }) => !isAdvisory))];
}

function verdictOf(results: readonly Result[]): Verdict {
  return worst(results.flatMap(({ verdict }) => verdict ?? []));
}

function appendTo(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

// The runner obeys a line such as `::error::` in the log, and a test's name or output could hold one.
const resume = randomUUID();
console.log(`::stop-commands::${resume}`);
try {
  process.exitCode = main();
} catch (error) {
  console.log(printable(`countersign: ${messageOf(error)}`));
  process.exitCode = EXIT_CODES.usage;
} finally {
  console.log(`::${resume}::`);
}
