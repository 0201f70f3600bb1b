import type { Reply, StopEvent } from '../events.js';
import type { Session } from '../session.js';

export async function onStop(_session: Session, _event: StopEvent): Promise<Reply> {
  return {};
}
