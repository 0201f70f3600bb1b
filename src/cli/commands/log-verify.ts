import type { Command } from 'commander';
import { EXIT_CODES } from '../../core/verdict.js';
import { LEDGER_RULES } from '../../ledger/rules.js';
import { verifyLedger } from '../../library/record.js';
import { readPublicKey } from '../../platform/keys.js';
import { renderLedgerReport } from '../../report/log.js';
import { toSarif } from '../../report/sarif.js';
import { writeReport } from '../../report/write.js';
import { examples, JSON_OPTION, print, printJson, whileShowing } from '../output.js';

export function define(command: Command): void {
  command
    .description('Find edited, removed and reordered records, cut-off tails and deleted sessions')
    .option('--key <file>', "the public key to trust, in place of the state folder's own")
    .option(...JSON_OPTION)
    .option('--sarif <file>', 'also write the findings as SARIF')
    .addHelpText(
      'after',
      examples('countersign log verify', 'countersign log verify --key ~/kept-elsewhere/ledger.pub'),
    )
    .action(async ({ key, json, sarif }: { key?: string; json?: boolean; sarif?: string }) => {
      const publicKey = key === undefined ? undefined : readPublicKey(key);
      const report = await whileShowing('Checking the ledger', () => verifyLedger({ publicKey }));
      if (sarif) writeReport(sarif, toSarif(Object.values(LEDGER_RULES), report.findings));
      if (json) printJson(report);
      else print(renderLedgerReport(report));
      process.exitCode = EXIT_CODES[report.verdict];
    });
}
