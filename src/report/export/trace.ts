import type { ActionIdentity, AuditEvent, Session } from '../../audit/events.js';
import { isAboutAction } from '../../audit/history.js';
import { Recorder } from '../../audit/recorder.js';
import type { TraceAction } from '../../audit/trace/identity.js';

/**
 * A session as an approval trace. That format has no word for a call that a rule settled, so such a call's tool is
 * `policy`, which needs no approval. The ledger keeps no parameters, so an action's digest stands in for them.
 */
export function toTrace({ id, events }: Session): string {
  const unasked = unaskedActions(events);
  let now = new Date(0);
  const trace = new Recorder({ sessionId: id, now: () => now });
  for (const event of events) {
    now = dateOf(event.at);
    if (event.type === 'interrupt') trace.interrupt();
    if (event.type === 'session_end' && event === events.at(-1)) trace.end();
    if (!isAboutAction(event)) continue;
    const { actionId } = event;
    const isSettled = unasked.has(actionId);
    const approvalId = isSettled ? undefined : event.approvalId;
    const actionOf = ({ sha256, tool }: ActionIdentity): TraceAction =>
      isSettled
        ? { tool: 'policy', operation: 'settled', resource: tool, parameters: { sha256 } }
        : { tool, operation: 'call', parameters: { sha256 } };
    if (event.type === 'action_proposed') trace.propose(actionId, actionOf(event.action));
    else if (event.type === 'action_executed') trace.execute(actionId, actionOf(event.action), { approvalId });
    else if (event.type === 'action_blocked') trace.block(actionId, { approvalId, reason: event.settled });
    else if (approvalId === undefined) continue;
    else if (event.type === 'approval_requested') trace.request(actionId, approvalId, actionOf(event.action));
    else
      trace.decide(actionId, approvalId, event.decision, {
        expiresAt: event.expiresAt ? dateOf(event.expiresAt) : undefined,
      });
  }
  return trace.text;
}

/** The actions that were settled with no answer from anyone. */
function unaskedActions(events: readonly AuditEvent[]): Set<string> {
  const unasked = new Set(events.flatMap((event) => ('settled' in event && event.settled ? event.actionId : [])));
  for (const event of events) if (event.type === 'approval_decision') unasked.delete(event.actionId);
  return unasked;
}

function dateOf(microseconds: bigint): Date {
  return new Date(Number(microseconds / 1000n));
}
