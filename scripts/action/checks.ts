import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, lstatSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { EXIT_CODES, type Verdict } from '../../src/core/verdict.js';
import { isWithin } from '../../src/platform/files.js';
import { committedFile } from '../../src/policy/committed.js';
import { POLICY_FILE } from '../../src/policy/load.js';
import { countersign, input, inputLines, type Job } from './job.js';
import type { Result } from './summary.js';

const RUN_ID = 'pull-request';

export function checkSecrets(job: Job): Result[] {
  return [resultOf('Secrets', countersign(job, ['secrets', ...sinceBase(job, 'secrets')]))];
}

/** Every check always runs. The claim can only add to them, since its author would otherwise choose what is checked. */
export function checkWork(job: Job): Result[] {
  const verify = (name: string, sarif: string, ...claim: string[]): Result =>
    resultOf(name, countersign(job, ['verify', ...sinceBase(job, sarif), '--run-id', RUN_ID, '--', ...claim]));
  const claim = input('CLAIM');
  const results = [verify('Checks and tests', 'verify')];
  if (claim) {
    const skipped = { name: 'Claims', output: 'The text makes no claim that can be checked.' };
    results.push(makesClaims(job, claim) ? verify('Claims', 'claims', claim) : skipped);
  }
  countersign(job, ['report', '--output', path.join(job.pack, 'report.html')]);
  return results;
}

function makesClaims(job: Job, text: string): boolean {
  const { stdout, stderr } = countersign(job, ['claims', '--json'], text);
  if (!stdout) throw new Error(stderr);
  return (JSON.parse(stdout) as { claims: unknown[] }).claims.length > 0;
}

export function checkChains(job: Job): Result[] {
  const name = 'Evidence chains';
  const chains = inputLines('CHAINS').map((given) => intoPack(job, given));
  const golden = inputLines('GOLDEN').map((file) => `--golden=${fromBase(job, file)}`);
  if (chains.length + golden.length === 0) return [{ name, output: 'Neither `chains` nor `golden` is set.' }];
  const replay = [...golden, ...inputLines('REPLAY_REPORT').map((file) => `--replay-report=${file}`)];
  const trust = [
    ...inputLines('PUBLIC_KEYS').map((file) => `--public-key=${fromBase(job, file)}`),
    ...inputLines('APPROVER_KEYS').map((file) => `--approver-key=${fromBase(job, file)}`),
    ...inputLines('REVOKED_KEYS').map((id) => `--revoked-key=${id}`),
  ];
  // `chain check` has exit codes of its own, and each but 0 is a failure.
  const check = (title: string, ...args: string[]): Result => {
    const run = countersign(job, ['chain', 'check', ...replay, ...trust, ...args, '--', ...chains]);
    return { ...resultOf(title, run), verdict: run.status === 0 ? 'pass' : 'fail' };
  };
  const results = [check(name, '--policy-from', job.base, '--html', path.join(job.pack, 'chains.html'))];
  // A policy that lets an approved case through must fail now, and not in every pull request after it is merged.
  const changesPolicy = job.git.ask(['diff', '--quiet', job.base, '--', POLICY_FILE]) === undefined;
  if (golden.length > 0 && changesPolicy) results.push(check('Approved cases under the proposed policy'));
  return results;
}

function sinceBase({ base, pack }: Job, sarif: string): string[] {
  return ['--since', base, '--policy-from', base, '--sarif', path.join(pack, `${sarif}.sarif`)];
}

/** A copy of the file as the base has it. */
function fromBase({ git, base, scratch }: Job, file: string): string {
  const content = committedFile(git, base, path.posix.normalize(file));
  if (!content)
    throw new Error(
      `${file} is not in the base branch, from which keys and golden cases are taken. Merge it there first.`,
    );
  const copy = path.join(scratch, `${randomUUID()}-${path.basename(file)}`);
  writeFileSync(copy, content);
  return copy;
}

/** Copies chains into the pack. A link is refused, since it could put any file of the runner's into the artifact. */
function intoPack({ git, pack }: Job, given: string): string {
  const root = realpathSync(git.folder);
  const source = path.resolve(root, given);
  if (!isWithin(root, source) || !existsSync(source)) throw new Error(`There is no ${given} in the repository.`);
  const filter = (file: string): boolean => {
    if (lstatSync(file).isSymbolicLink() || realpathSync(file) !== file)
      throw new Error(`${path.relative(root, file)} is reached by a symbolic link. Commit the chain itself.`);
    return file === source || lstatSync(file).isDirectory() || /\.json$/i.test(file);
  };
  const relative = path.relative(root, source);
  cpSync(source, path.join(pack, 'chains', relative), { recursive: true, filter });
  return relative || '.';
}

/** Standard error holds only progress, unless the command could not do its work. */
function resultOf(name: string, { status, stdout, stderr }: ReturnType<typeof countersign>): Result {
  const verdicts: Verdict[] = ['pass', 'incomplete', 'suspect'];
  return { name, verdict: verdicts.find((one) => EXIT_CODES[one] === status) ?? 'fail', output: stdout || stderr };
}
