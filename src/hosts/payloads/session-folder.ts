import path from 'node:path';
import { sha256 } from '../../core/digest.js';
import { stateFolder } from '../../platform/state.js';
import { readStored, writeStored } from '../../platform/stored.js';
import { removeStaleFiles } from './stale-files.js';

const VERSION = 1;
/** As long as a session's own working state is kept. */
const KEPT_MS = 60 * 24 * 3600 * 1000;

/**
 * The folder in which a session was first seen, for hosts whose `cwd` follows the agent and that name no project.
 * Otherwise a `cd` would move the session out from under its policy and its ledger.
 */
export function sessionFolder(host: string, sessionId: string, cwd: string): string {
  const index = path.join(stateFolder(), 'session-folders');
  const file = path.join(index, sha256(`${host}\0${sessionId}`).slice(0, 32));
  const known = readStored<{ folder: string }>(file, VERSION);
  if (known) return known.folder;
  removeStaleFiles(index, KEPT_MS);
  writeStored(file, VERSION, { folder: cwd });
  return cwd;
}
