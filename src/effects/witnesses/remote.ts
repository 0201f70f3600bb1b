import { execFile, spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { promisify } from 'node:util';
import { sha256 } from '../../core/digest.js';
import { CountersignError } from '../../core/errors.js';
import { Git } from '../../platform/git.js';
import type { Witness } from '../effect.js';
import type { GitPlace } from '../executors/release.js';
import type { Release } from '../proposal.js';

const TIMEOUT_MS = 60_000;

/** Asks the remote itself, and never a local tracking ref. */
export function remoteWitness(place: GitPlace): Witness<Release> {
  const { cwd, remote, ref } = place;
  return {
    name: 'deploy.git.remote',
    async state({ version }) {
      const git = new Git(cwd);
      // A name such as main could mean another commit by the time of the push.
      if (git.commitOf(version) !== version)
        throw refused(`${version} is not the full id of a commit in this repository.`);
      const commit = await commitAt(place);
      if (commit === version) throw refused(`${ref} is already at ${version}.`);
      if (commit !== 'none' && !contains(cwd, version, commit))
        throw refused(
          `${ref} is at ${commit}, which ${version} does not contain. Fetch, and release a commit on top of it.`,
        );
      const addresses = git.ask(['remote', 'get-url', '--push', '--all', '--', remote]) ?? remote;
      return { ref, commit, remote: sha256(addresses).slice(0, 16) };
    },
    async observe({ version }, { state }) {
      const commit = await commitAt(place);
      const found = commit === version ? 'done' : commit === state.commit ? 'nothing' : 'different';
      return { found, detail: `At the remote, ${ref} is at ${commit}.` };
    },
  };
}

/** By the history that a push sends. A local replacement or graft could pass a rewrite off as a fast-forward. */
function contains(cwd: string, commit: string, ancestor: string): boolean {
  const env = { ...process.env, GIT_NO_REPLACE_OBJECTS: '1', GIT_GRAFT_FILE: devNull };
  return spawnSync('git', ['merge-base', '--is-ancestor', ancestor, commit], { cwd, env }).status === 0;
}

async function commitAt({ cwd, remote, ref }: GitPlace): Promise<string> {
  const options = { cwd, env: { ...process.env, GIT_TERMINAL_PROMPT: '0' }, timeout: TIMEOUT_MS };
  const { stdout } = await promisify(execFile)('git', ['ls-remote', '--', remote, ref], options);
  const rows = stdout.split('\n').map((line) => line.split('\t'));
  return rows.find(([, name]) => name === ref)?.[0] ?? 'none';
}

function refused(reason: string): CountersignError {
  return new CountersignError('refused', reason);
}
