import { rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../core/digest.js';
import { systemCode } from '../../core/errors.js';
import { ifPresent, listFolder, makePrivateFolder, readTextIfPresent } from '../../platform/files.js';
import { findProject } from '../../platform/project.js';
import { stateFolder } from '../../platform/state.js';
import { hooksFile } from './places.js';

/** Twins start together, so a claim this old never had one. */
const UNPAIRED_MS = 5 * 60_000;

/**
 * Codex runs the user's hook and the project's side by side, and the second would refuse a call whose grant the first
 * had spent. So the first to arrive takes the event. The files alone cannot decide it: Codex may skip either as untrusted.
 */
export function isTakenByTwin(payload: unknown, scope: string | undefined, folder: string): boolean {
  if (scope === undefined || !holdsHooks(hooksFile(folder, 'user'))) return false;
  if (!holdsHooks(hooksFile(findProject(folder).root, 'project'))) return false;
  const claims = makePrivateFolder(path.join(stateFolder(), 'codex-twins'));
  for (const old of listFolder(claims).map((name) => path.join(claims, name))) {
    const claimedAt = ifPresent(() => statSync(old).mtimeMs);
    if (claimedAt !== undefined && Date.now() - claimedAt > UNPAIRED_MS) rmSync(old, { force: true });
  }
  const claim = path.join(claims, sha256(JSON.stringify(payload)).slice(0, 32));
  try {
    writeFileSync(claim, scope, { flag: 'wx' });
    return false;
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
  }
  // A claim of our own is from an earlier event with the same payload, as two stops in a row can have.
  if (readTextIfPresent(claim) === scope) return false;
  rmSync(claim, { force: true });
  return true;
}

function holdsHooks(file: string): boolean {
  return readTextIfPresent(file)?.includes(' hook codex ') ?? false;
}
