import type { Project } from '../platform/project.js';
import { findSessions, type Session } from './session.js';

/** Where hosts tell an agent's commands the id of their session. */
const SESSION_VARIABLES = ['CLAUDE_CODE_SESSION_ID', 'CODEX_SESSION_ID', 'DSH_SESSION_ID'];

/** The session whose agent ran this command. Where one host runs inside another, it is the newer. */
export function callingSession(project: Project): Session | undefined {
  const ids = SESSION_VARIABLES.flatMap((name) => process.env[name] || []);
  return ids.length === 0 ? undefined : findSessions(project).find(({ id }) => ids.includes(id));
}
