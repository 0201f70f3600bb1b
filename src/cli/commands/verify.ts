import { Option, type Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { findProject, type Project } from '../../platform/project.js';
import { writtenPolicy } from '../../policy/load.js';
import { renderVerification, verificationSarif } from '../../report/verify.js';
import { writeReport } from '../../report/write.js';
import { findSessions, type Session } from '../../session/session.js';
import { findStoredClaims, verifyInSession } from '../../session/stop/on-request.js';
import { readMessage } from '../../verify/claims/index.js';
import { verify, type VerifyReport } from '../../verify/index.js';
import { examples, print, printJson, tell } from '../output.js';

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

async function run(claim: string | undefined, options: Options): Promise<void> {
  const report = await reportOn(claim, options);
  if (options.json) printJson(report);
  else print(renderVerification(report));
  if (options.sarif) writeReport(options.sarif, verificationSarif(report));
  process.exitCode = EXIT_CODES[report.verdict];
}

async function reportOn(claim: string | undefined, { since, claimKey }: Options): Promise<VerifyReport> {
  const project = findProject(process.cwd());
  if (claimKey !== undefined) {
    if (claim !== undefined)
      throw new CountersignError('usage', '--claim-key checks a stored claim. Leave out the text.');
    const { session, message } = findStoredClaims(project, claimKey);
    return verifyInSession(session, message, { onProgress: tell });
  }
  const session = since === undefined ? callingSession(project) : undefined;
  if (!session) return verify(claim, { since, onProgress: tell });
  // An untrusted session's policy has no commands, and whoever runs this means to run the project's own.
  const policy = session.trust === 'untrusted' ? writtenPolicy(project) : session.policy;
  const message = claim === undefined ? undefined : readMessage(claim);
  return verifyInSession(session, message, { policy, onProgress: tell });
}

function callingSession(project: Project): Session | undefined {
  const id = process.env.CLAUDE_CODE_SESSION_ID;
  return id ? findSessions(project).find((session) => session.id === id && session.baseline) : undefined;
}
