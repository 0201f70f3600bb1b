import { Option, type Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { findProject } from '../../platform/project.js';
import { renderVerification, verificationSarif } from '../../report/verify.js';
import { writeReport } from '../../report/write.js';
import { callingSession } from '../../session/caller.js';
import { relayLine } from '../../session/relay/request.js';
import { verifyOnRequest } from '../../session/stop/on-request.js';
import { examples, print, printJson, tell } from '../output.js';
import { handOver } from '../relay.js';

interface Options {
  since?: string;
  claimKey?: string;
  json?: true;
  sarif?: string;
}

export function define(command: Command): void {
  command
    .description('Check claims about the work by running them, and look for weakened tests')
    .argument('[claim]', "what was said; with none, every check of the project's is run")
    .option('--since <rev>', "compare with the merge-base of <rev> and HEAD (default: the agent's session, else HEAD)")
    .addOption(new Option('--claim-key <key>', 'check the claims that the stop hook handed back').conflicts('since'))
    .option('--json', 'print the report as JSON')
    .option('--sarif <file>', 'also write what did not pass as SARIF')
    .addHelpText(
      'after',
      examples(
        'countersign verify "I fixed the crash in parse.ts, and all tests pass"',
        'countersign verify "all tests pass" --since origin/main --sarif verify.sarif',
      ),
    )
    .action(run);
}

async function run(claim: string | undefined, { since, claimKey, json, sarif }: Options): Promise<void> {
  const project = findProject(process.cwd());
  const caller = callingSession(project);
  const request = { claim, claimKey, since };
  const relayed = relayLine(caller, { command: 'verify', json, ...request });
  if (relayed && sarif)
    throw new CountersignError('usage', "--sarif does not work inside the agent's sandbox. Use --json there.");
  if (relayed) return handOver(relayed, json);

  const report = await verifyOnRequest(project, caller, request, { onProgress: tell });
  if (json) printJson(report);
  else print(renderVerification(report));
  if (sarif) writeReport(sarif, verificationSarif(report));
  process.exitCode = EXIT_CODES[report.verdict];
}
