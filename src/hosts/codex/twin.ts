import { readTextIfPresent } from '../../platform/files.js';
import { findProject } from '../../platform/project.js';
import { memo } from '../payloads/memos.js';
import { hooksFile } from './places.js';

/**
 * Codex runs the user's hook and the project's side by side, and the second would refuse a call whose grant the first
 * had spent. So the first to arrive takes the event. The files alone cannot decide it: Codex may skip either as untrusted.
 */
export function isTakenByTwin(payload: unknown, scope: string | undefined, folder: string): boolean {
  if (scope === undefined || !holdsHooks(hooksFile(folder, 'user'))) return false;
  if (!holdsHooks(hooksFile(findProject(folder).root, 'project'))) return false;
  const claim = memo('codex event', payload);
  // A claim of our own is from an earlier event with the same payload, as two stops in a row can have.
  if (claim.keep(scope) || claim.read() === scope) return false;
  claim.remove();
  return true;
}

function holdsHooks(file: string): boolean {
  return readTextIfPresent(file)?.includes(' hook codex ') ?? false;
}
