import path from 'node:path';
import type { Session } from '../session.js';

/** The lease ids in a text, each once. */
export function leaseIdsIn(text: string): string[] {
  return [...new Set(text.match(/\blease-[\da-f]{10}\b/g))];
}

/** It exists only once a lease has been handed to a subagent of the session. */
export function bindingsFolder(session: Session): string {
  return path.join(session.folder, 'leases');
}
