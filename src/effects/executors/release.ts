import { runProcess } from '../../platform/process.js';
import type { Attempt } from '../effect.js';
import type { Release } from '../proposal.js';

export interface GitPlace {
  /** A repository that has the commit. */
  cwd: string;
  remote: string;
  ref: string;
}

/** The lease makes the remote refuse if the ref has moved since the seal. Tags and submodules are not sealed, so none is pushed. */
export function pushRef(
  { cwd, remote, ref }: GitPlace,
  { version }: Release,
  { state, signal }: Attempt,
): Promise<void> {
  const lease = `--force-with-lease=${ref}:${state.commit === 'none' ? '' : state.commit}`;
  const push = ['git', 'push', '--no-follow-tags', '--recurse-submodules=no', lease, '--', remote, `${version}:${ref}`];
  return run(push, cwd, { GIT_TERMINAL_PROMPT: '0' }, signal);
}

/** The proposal reaches the command only through its environment, so no part of it is read as shell syntax. */
export function runRelease(command: string, cwd: string, release: Release, { key, signal }: Attempt): Promise<void> {
  const variables = {
    COUNTERSIGN_ENVIRONMENT: release.environment,
    COUNTERSIGN_VERSION: release.version,
    COUNTERSIGN_IDEMPOTENCY_KEY: key,
  };
  return run(command, cwd, variables, signal);
}

async function run(
  command: string | readonly string[],
  cwd: string,
  variables: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<void> {
  const { exitCode, output } = await runProcess(command, { cwd, env: { ...process.env, ...variables }, signal });
  const lastLines = output.trim().split('\n').slice(-3).join('\n');
  if (exitCode !== 0) throw new Error(`the command exited with ${exitCode ?? 'a signal'}: ${lastLines}`);
}
