import type { Message } from './claim.js';

export type * from './claim.js';

/** Reads an agent's final message. So far it knows only the plainest claim about tests. */
export function readMessage(message: string): Message {
  const text = /^(?:all )?(?:the )?tests pass\b.*/im.exec(message)?.[0];
  return { claims: text ? [{ kind: 'tests', text, scope: 'all', names: [] }] : [], admissions: [] };
}
