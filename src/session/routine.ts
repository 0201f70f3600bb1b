import { findProject } from '../platform/project.js';
import { readMessage } from '../verify/claims/index.js';
import type { HookEvent } from './events.js';
import { callName } from './pending.js';
import { requestsIn } from './relay/request.js';
import { sessionNamed, type Session } from './session.js';
import { needsChecking } from './stop/index.js';
import { readStopState } from './stop/state.js';

/**
 * Whether handling the event only judges or records. It then runs none of the project's programs, and needs no key from
 * the environment. Asking changes nothing.
 */
export function isRoutine(event: HookEvent): boolean {
  if (event.type === 'stop') {
    const session = sessionOf(event);
    return session !== undefined && !needsChecking(readMessage(event.message), readStopState(session));
  }
  if (event.type !== 'before-tool' && event.type !== 'after-tool') return false;
  if (event.type === 'after-tool' && requestsIn(event.output ?? '', callName(event)).length > 0) return false;
  // A call to an MCP server may be a sealed effect, whose witness is a command or a service.
  return (
    !event.action.operations.some(({ kind }) => kind === 'mcp') || sessionOf(event)?.policy.effects.mcp.length === 0
  );
}

function sessionOf({ projectFolder, host, sessionId }: HookEvent): Session | undefined {
  return sessionNamed(findProject(projectFolder), { host, id: sessionId });
}
