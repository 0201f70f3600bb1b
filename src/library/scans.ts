import path from 'node:path';
import { CountersignError } from '../core/errors.js';
import type { Verdict } from '../core/verdict.js';
import { Git } from '../platform/git.js';
import { projectAt } from '../platform/project.js';
import { writtenPolicy } from '../policy/load.js';
import { scanForSecrets, type ScanTarget, type SecretScan } from '../secrets/scan.js';
import { changesSince } from '../verify/changes.js';
import { findTampering, type TamperFinding } from '../verify/tamper/index.js';
import type { FolderOptions, ProjectOptions } from './policy.js';

export interface SecretsOptions extends ProjectOptions {
  /** Only what the next commit would add. */
  staged?: boolean;
  /** Only what was added since this revision's merge-base with HEAD, committed or not. */
  since?: string;
}

/** Scans for credentials, forbidden files and oversized files. Nothing in the result holds a secret. */
export async function scanSecrets({ cwd, policy, staged, since }: SecretsOptions = {}): Promise<SecretScan> {
  if (staged && since !== undefined) throw new CountersignError('usage', 'Give `staged` or `since`, not both.');
  const project = projectAt(cwd);
  // In a pre-commit hook, `git commit -a` keeps what it is about to commit in an index of its own.
  const index = staged && process.env.GIT_INDEX_FILE;
  const git = new Git(project.root, { env: index ? { GIT_INDEX_FILE: path.resolve(project.root, index) } : {} });
  const target: ScanTarget =
    since === undefined ? { kind: staged ? 'commit' : 'tree' } : { kind: 'since', revision: since };
  return scanForSecrets(git, target, (policy ?? writtenPolicy(project)).sensitive);
}

export interface TamperReport {
  verdict: Extract<Verdict, 'pass' | 'suspect'>;
  changedFiles: number;
  findings: TamperFinding[];
}

/** Looks for tests that the work tree has weakened since the merge-base of `since` and HEAD. It runs nothing. */
export async function scanTampering({ cwd, since }: FolderOptions & { since: string }): Promise<TamperReport> {
  const changes = changesSince(projectAt(cwd), since);
  const findings = await findTampering(changes, { git: new Git(projectAt(cwd).root) });
  return { verdict: findings.length > 0 ? 'suspect' : 'pass', changedFiles: changes.files.length, findings };
}
