import { explainFailure } from '../../platform/state.js';
import { readMessage, type Message } from '../../verify/claims/index.js';
import type { Reply, StopEvent } from '../events.js';
import type { Session } from '../session.js';
import { readStopState, type StopState } from './state.js';

/** Checks the agent's final message. Whatever goes wrong here, the agent may stop and the person is told. */
export async function onStop(session: Session, event: StopEvent): Promise<Reply> {
  try {
    const message = readMessage(event.message);
    const state = readStopState(session);
    if (!needsChecking(message, state)) return {};
    const { runLoop } = await import('./loop.js');
    return await runLoop(session, event, message, state);
  } catch (error) {
    return { toPerson: `Countersign: the agent's last message is unchecked. ${explainFailure(error)}` };
  }
}

export function needsChecking({ claims }: Message, { loop }: StopState): boolean {
  return claims.length > 0 || loop !== undefined;
}
