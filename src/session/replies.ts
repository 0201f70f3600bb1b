import type { Reply } from './events.js';

/** One reply that says all that these do, in their order. */
export function joinReplies(...replies: Reply[]): Reply {
  const hold = replies.find((reply) => reply.hold)?.hold;
  const toAgent = replies.flatMap((reply) => reply.toAgent || []).join('\n');
  const toPerson = replies.flatMap((reply) => reply.toPerson || []).join('\n');
  return { ...(hold && { hold }), ...(toAgent && { toAgent }), ...(toPerson && { toPerson }) };
}
