import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, lstatSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Log } from 'sarif';
import { CHAIN_RULES } from '../../src/effects/chains/findings.js';
import { isWithin } from '../../src/platform/files.js';
import { committedFile } from '../../src/policy/committed.js';
import { changesPolicy, countersign, input, inputLines, type Job } from './job.js';
import { resultOf, type Result } from './summary.js';

export function checkChains(job: Job): Result[] {
  const name = 'Evidence chains';
  const chains = inputLines('CHAINS').map((given) => intoPack(job, given));
  const golden = input('GOLDEN');
  if (chains.length === 0 && !golden) return [{ name, output: 'Neither `chains` nor `golden` is set.' }];
  const replay = [
    ...(golden ? [`--golden=${fromBase(job, golden)}`] : []),
    ...inputLines('REPLAY_REPORT').map((file) => `--replay-report=${file}`),
  ];
  const trust = [
    ...inputLines('PUBLIC_KEYS').map((file) => `--public-key=${fromBase(job, file)}`),
    ...inputLines('APPROVER_KEYS').map((file) => `--approver-key=${fromBase(job, file)}`),
    ...inputLines('REVOKED_KEYS').map((id) => `--revoked-key=${id}`),
  ];
  const check = (title: string, stem: string, policy: string): Result => {
    const [page, sarif] = [path.join(job.pack, `${stem}.html`), path.join(job.pack, `${stem}.sarif`)];
    const options = [...replay, ...trust, '--policy-from', policy, '--html', page, '--sarif', sarif];
    const run = countersign(job, ['chain', 'check', ...options, '--', ...chains]);
    if (golden && existsSync(sarif)) placeLostCases(sarif, golden);
    // `chain check` has exit codes of its own, and each but 0 is a failure.
    return { ...resultOf(title, run), verdict: run.status === 0 ? 'pass' : 'fail' };
  };
  const results = [check(name, 'chains', job.base)];
  // A policy that lets an approved case through must fail now, and not in every pull request after it is merged.
  if (golden && changesPolicy(job))
    results.push(check('Approved cases under the proposed policy', 'chains-proposed', 'HEAD'));
  return results;
}

/** The check read a copy of the golden file, which code scanning could not show. */
function placeLostCases(sarif: string, golden: string): void {
  const log = JSON.parse(readFileSync(sarif, 'utf8')) as Log;
  const uri = path.posix.normalize(golden).split('/').map(encodeURIComponent).join('/');
  for (const result of log.runs.flatMap((run) => run.results ?? []))
    if (result.ruleId === CHAIN_RULES.regression.id)
      result.locations = [{ physicalLocation: { artifactLocation: { uri } } }];
  writeFileSync(sarif, `${JSON.stringify(log, null, 2)}\n`);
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
