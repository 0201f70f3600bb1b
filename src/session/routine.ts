import { findProject } from '../platform/project.js';
import type { HookEvent } from './events.js';
import { callName } from './pending.js';
import { requestsIn } from './relay/request.js';
import { sessionNamed } from './session.js';

/**
 * Whether handling the event only judges or records a tool call. It then runs none of the project's programs, and needs
 * no key from the environment. Asking changes nothing.
 */
export function isRoutine(event: HookEvent): boolean {
  if (event.type !== 'before-tool' && event.type !== 'after-tool') return false;
  if (event.type === 'after-tool' && requestsIn(event.output ?? '', callName(event)).length > 0) return false;
  if (!event.action.operations.some(({ kind }) => kind === 'mcp')) return true;
  // It may be a sealed effect, whose witness is a command or a service.
  const session = sessionNamed(findProject(event.projectFolder), { host: event.host, id: event.sessionId });
  return session?.policy.effects.mcp.length === 0;
}
