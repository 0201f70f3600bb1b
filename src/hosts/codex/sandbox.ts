import { realpathSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ifPresent } from '../../platform/files.js';
import type { Confinement } from '../../platform/sandbox.js';
import { lastRow } from '../logs/log-rows.js';
import { keepingNodeStreams } from './node-streams.js';
import type { Row } from './rollout.js';

/** The sandbox of the running turn, as its rollout records it. `codex sandbox` runs a command under that same profile. */
export function sandboxOf(rollout: string | null | undefined, env: NodeJS.ProcessEnv): Confinement {
  const turn = rollout
    ? lastRow<Row>(rollout, '"turn_context"', ({ type }) => type === 'turn_context')?.payload
    : undefined;
  const profile = turn?.permission_profile;
  // An external sandbox is one around Codex as a whole, and so around its hooks too.
  if (profile?.type === 'disabled' || profile?.type === 'external') return undefined;
  const binary = runningBinary(env);
  if (!profile || !turn.cwd || !binary) return 'unreachable';
  // The profile leaves out a proxy's list of domains, so there a check gets no network at all.
  const network = profile.network === 'enabled' && !turn.network;
  const state = JSON.stringify({ permissionProfile: profile, sandboxCwd: pathToFileURL(turn.cwd).href });
  const offline = network ? [] : ['--sandbox-state-disable-network'];
  const command = [binary, 'sandbox', '--sandbox-state-json', state, ...offline, '--'];
  const silencesNode = !network && process.platform === 'linux';
  return { command: silencesNode ? keepingNodeStreams(command) : command, folder: turn.cwd, network };
}

/** Codex puts a private folder of links to itself on the PATH. A `codex` found there by name could be the agent's own. */
function runningBinary({ PATH = '' }: NodeJS.ProcessEnv): string | undefined {
  const links = PATH.split(path.delimiter).find((folder) => path.basename(folder).startsWith('codex-arg0'));
  return links && ifPresent(() => realpathSync(path.join(links, 'apply_patch')));
}
