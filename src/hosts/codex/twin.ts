import { readObject } from '../../platform/files.js';
import { findProject } from '../../platform/project.js';
import { handlersFor, isOurs } from '../entry.js';
import { SCOPES } from '../host.js';
import { memo } from '../payloads/memos.js';
import { hookFile } from './places.js';

/**
 * Codex runs the user's hook and the project's side by side, and the second would refuse a call whose grant the first
 * had spent. So the first to arrive takes the event. The files alone cannot decide it: Codex may skip either as untrusted.
 */
export function isTakenByTwin(event: string, payload: unknown, scope: string | undefined, folder: string): boolean {
  const project = findProject(folder);
  const hasTwin = SCOPES.every((each) => handlersFor(event, readObject(hookFile(project, each))).some(isOurs));
  if (scope === undefined || !hasTwin) return false;
  const claim = memo('codex event', payload);
  // A claim of our own is from an earlier event with the same payload, as two stops in a row can have.
  if (claim.keep(scope) || claim.read() === scope) return false;
  claim.remove();
  return true;
}
