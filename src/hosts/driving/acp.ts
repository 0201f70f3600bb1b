import { PassThrough } from 'node:stream';
import type { Launch } from './driver.js';
import type { Conversation } from './run-host.js';

/** One session over the Agent Client Protocol, in which the launch's approver answers the host's questions. */
export function acpConversation(launch: Launch): Conversation {
  return async (from, to) => {
    // The host's output is also being read as text, and the SDK wants bytes.
    const bytes = from.pipe(new PassThrough());
    from.once('close', () => bytes.end());
    // The SDK is a large bundle that no other command should have to load.
    const { holdSession } = await import('./acp-client.js');
    return holdSession(launch, bytes, to);
  };
}
