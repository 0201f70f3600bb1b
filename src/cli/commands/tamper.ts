import type { Command } from 'commander';
import { counted } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { scanTampering } from '../../library/scans.js';
import { renderFinding } from '../../report/findings.js';
import { toSarif } from '../../report/sarif.js';
import { paintOutcome } from '../../report/style.js';
import { writeReport } from '../../report/write.js';
import { TAMPER_RULES } from '../../verify/tamper/index.js';
import { examples, JSON_OPTION, print, printJson, whileShowing } from '../output.js';

interface Options {
  since: string;
  json?: boolean;
  sarif?: string;
}

export function define(command: Command): void {
  command
    .description('Look for weakened tests in the work tree. Runs nothing, and exits 4 if it finds any')
    .requiredOption('--since <rev>', 'compare with the merge-base of this revision and HEAD')
    .option(...JSON_OPTION)
    .option('--sarif <file>', 'also write the findings as SARIF')
    .addHelpText(
      'after',
      examples('countersign tamper --since HEAD', 'countersign tamper --since origin/main --sarif tamper.sarif'),
    )
    .action(run);
}

async function run({ since, json, sarif }: Options): Promise<void> {
  const report = await whileShowing('Comparing the tests', () => scanTampering({ since }));
  const { verdict, changedFiles, findings } = report;
  if (sarif !== undefined) writeReport(sarif, toSarif(TAMPER_RULES, findings));
  if (json) {
    printJson(report);
  } else {
    const outcome = findings.length > 0 ? counted(findings.length, 'finding') : 'No weakened tests';
    const summary = `${paintOutcome(verdict)}  ${outcome} in ${counted(changedFiles, 'changed file')}.`;
    print(...findings.map((found) => `${renderFinding(found)}\n`), summary);
  }
  process.exitCode = EXIT_CODES[verdict];
}
