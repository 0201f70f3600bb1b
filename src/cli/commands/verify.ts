import { InvalidArgumentError, Option, type Command } from 'commander';
import { EXIT_CODES } from '../../core/verdict.js';
import { findProject } from '../../platform/project.js';
import { CHANGE_TYPES, type ChangeType } from '../../policy/proofs-schema.js';
import { renderVerification, verificationSarif } from '../../report/verify.js';
import { writeReport } from '../../report/write.js';
import { callerOf } from '../../session/caller.js';
import { verifyOnRequest } from '../../session/stop/on-request.js';
import { callerOrRelay, runIdOption } from '../caller.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';
import { POLICY_FROM_OPTION } from '../policy-from.js';

interface Options {
  since?: string;
  claimKey?: string;
  changeType?: ChangeType[];
  policyFrom?: string;
  runId?: string;
  json?: true;
  sarif?: string;
}

export function define(command: Command): void {
  command
    .description('Check claims about the work by running them, and look for weakened tests')
    .argument('[claim]', "what was said; with none, every check of the project's is run")
    .option('--since <rev>', "compare with the merge-base of <rev> and HEAD (default: the agent's session, else HEAD)")
    .addOption(new Option('--claim-key <key>', 'check the claims that the stop hook handed back').conflicts('since'))
    .addOption(
      new Option(
        '--change-type <type>',
        `require the proofs for this type of change, in place of those inferred from the diff: ${CHANGE_TYPES.join(', ')}`,
      )
        .argParser(addChangeType)
        .conflicts('claimKey'),
    )
    .addOption(new Option(...POLICY_FROM_OPTION).conflicts('claimKey'))
    .addOption(runIdOption())
    .option(...JSON_OPTION)
    .option('--sarif <file>', 'also write what did not pass as SARIF')
    .addHelpText(
      'after',
      examples(
        'countersign verify "I fixed the crash in parse.ts, and all tests pass"',
        'countersign verify "all tests pass" --since origin/main --sarif verify.sarif',
        'countersign verify "Done." --change-type release --run-id v2.1',
      ),
    )
    .action(run);
}

function addChangeType(name: string, earlier: ChangeType[] = []): ChangeType[] {
  const type = CHANGE_TYPES.find((each) => each === name);
  if (!type) throw new InvalidArgumentError(`The types are ${CHANGE_TYPES.join(', ')}.`);
  return [...earlier, type];
}

async function run(claim: string | undefined, { changeType: changeTypes, sarif, ...options }: Options): Promise<void> {
  const request = { ...options, claim, changeTypes };
  // What passes under another policy must not count for an agent's session.
  const caller =
    options.policyFrom === undefined
      ? callerOrRelay({ command: 'verify', ...request })
      : callerOf(findProject(process.cwd()), undefined, options.runId);
  if (!caller) return sarif ? tell("--sarif writes nothing inside the agent's sandbox. Use --json there.") : undefined;

  const report = await verifyOnRequest(caller, request, { onProgress: tell });
  if (options.json) printJson(report);
  else print(renderVerification(report));
  if (sarif) writeReport(sarif, verificationSarif(report));
  process.exitCode = EXIT_CODES[report.verdict];
}
