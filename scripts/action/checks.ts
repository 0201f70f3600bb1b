import path from 'node:path';
import { POLICY_FILE } from '../../src/policy/load.js';
import { maskSecrets } from '../../src/secrets/mask.js';
import { changesPolicy, countersign, input, type Job } from './job.js';
import { resultOf, type Result } from './summary.js';

const RUN_ID = 'pull-request';

export function checkSecrets(job: Job): Result[] {
  return [resultOf('Secrets', countersign(job, ['secrets', ...sinceBase(job, 'secrets')]))];
}

/** Once merged, a broken policy would fail every pull request, its own repair too. A looser one is for the reviewer to see. */
export function checkPolicy(job: Job): Result[] {
  if (!changesPolicy(job)) return [];
  const run = countersign(job, ['policy', 'lint', '--sarif', path.join(job.pack, 'policy.sarif')]);
  const result = resultOf('Proposed policy', run);
  const diff = job.git.text(['diff', '--no-ext-diff', '--no-color', job.forkPoint, 'HEAD', '--', POLICY_FILE]);
  const notice = `This pull request changes ${POLICY_FILE}. Once merged, that version judges every later one.`;
  return [{ ...result, output: [notice, maskSecrets(diff), result.output].join('\n\n') }];
}

/** Every check always runs. The claim can only add to them, since its author would otherwise choose what is checked. */
export function checkWork(job: Job): Result[] {
  const results = [verify(job, 'Checks and tests', 'verify'), ...checkClaims(job, input('CLAIM'))];
  countersign(job, ['report', '--output', path.join(job.pack, 'report.html')]);
  return results;
}

function checkClaims(job: Job, text: string): Result[] {
  if (!text) return [];
  if (!makesClaims(job, text)) return [{ name: 'Claims', output: 'The text makes no claim that can be checked.' }];
  const result = verify(job, 'Claims', 'claims', text);
  // Saying nothing would pass, so to fail on what a runner cannot prove would only punish an honest description.
  return [{ ...result, isAdvisory: result.verdict === 'incomplete' }];
}

function verify(job: Job, name: string, sarif: string, ...claim: string[]): Result {
  return resultOf(name, countersign(job, ['verify', ...sinceBase(job, sarif), '--run-id', RUN_ID, '--', ...claim]));
}

function makesClaims(job: Job, text: string): boolean {
  const { stdout, stderr } = countersign(job, ['claims', '--json'], text);
  if (!stdout) throw new Error(stderr);
  return (JSON.parse(stdout) as { claims: unknown[] }).claims.length > 0;
}

function sinceBase({ base, pack }: Job, sarif: string): string[] {
  return ['--since', base, '--policy-from', base, '--sarif', path.join(pack, `${sarif}.sarif`)];
}
