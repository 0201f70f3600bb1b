import { Option, type Command } from 'commander';
import { counted, printable } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { loadPolicy } from '../../library/policy.js';
import { scanSecrets } from '../../library/scans.js';
import { POLICY_FILE } from '../../policy/load.js';
import { renderFinding } from '../../report/findings.js';
import { toSarif } from '../../report/sarif.js';
import { paintOutcome } from '../../report/style.js';
import { writeReport } from '../../report/write.js';
import { SECRET_RULES } from '../../secrets/rules.js';
import type { SecretScan } from '../../secrets/scan.js';
import { examples, JSON_OPTION, print, printJson, whileShowing } from '../output.js';
import { POLICY_FROM_OPTION } from '../policy-from.js';

interface Options {
  staged?: true;
  since?: string;
  policyFrom?: string;
  json?: true;
  sarif?: string;
}

export function define(command: Command): void {
  command
    .description('Scan for credentials, forbidden files and oversized files')
    .addOption(new Option('--staged', 'only what the next commit would add').conflicts('since'))
    .option('--since <rev>', 'only what was added since the merge-base with <rev>, committed or not')
    .option(...POLICY_FROM_OPTION)
    .option(...JSON_OPTION)
    .option('--sarif <file>', 'also write the findings as SARIF')
    .addHelpText(
      'after',
      examples('countersign secrets', 'countersign secrets --since origin/main --sarif secrets.sarif'),
    )
    .action(run);
}

async function run(options: Options): Promise<void> {
  const { staged, since } = options;
  const policy = loadPolicy({ revision: options.policyFrom });
  const scan = await whileShowing('Scanning for secrets', () => scanSecrets({ staged, since, policy }));
  if (options.sarif) writeReport(options.sarif, toSarif(SECRET_RULES, scan.findings));
  if (options.json) printJson(scan);
  else print(render(scan));
  process.exitCode = EXIT_CODES[scan.verdict];
}

function render({ verdict, scanned, findings, waived, unread }: SecretScan): string {
  const waiver = `[[sensitive.waivers]]\n  fingerprint = "${findings[0]?.fingerprint}"\n  reason = "why it is safe"`;
  const total = `${counted(findings.length, 'finding')} in ${counted(scanned, 'file')}`;
  return [
    ...findings.map((found) => renderFinding({ ...found, evidence: `fingerprint ${found.fingerprint}` })),
    ...unread.map(({ file, cause }) => printable(`${file} was not scanned: ${cause}.`)),
    ...(findings.length > 0 ? [`If a finding is safe, waive it in ${POLICY_FILE}:\n  ${waiver}`] : []),
    `${paintOutcome(verdict)}  ${total}${waived.length > 0 ? `, and ${waived.length} waived` : ''}.`,
  ].join('\n\n');
}
