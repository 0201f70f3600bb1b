import type { AuditEvent } from '../events.js';
import type { Lifecycle, Outcome, Step } from '../history.js';
import { OVERSIGHT, TRUST_EXPLOITATION, type AuditRule, type Breach } from './rule.js';
import { precedes, ranFreely } from './terms.js';

export const impossibleOrder: AuditRule = {
  id: 'ACK006',
  title: 'Impossible order',
  severity: 'high',
  reason: 'The events cannot have happened in this order if approval came before action.',
  remedy: 'Propose, ask, wait for the answer, then run or block once. Record each step as it happens.',
  standards: [TRUST_EXPLOITATION, OVERSIGHT],
  *check(context) {
    yield* afterTheEnd(context.session.events);
    for (const { request, decision } of context.approvals.values()) {
      if (request && precedes(request, request.lifecycle.proposal))
        yield [request.event, 'was asked about before it was proposed'];
      if (decision && precedes(decision, request)) yield [decision.event, 'was decided before it was asked about'];
    }
    yield* misplacedOutcomes(context.lifecycles.values());
    for (const run of context.runs) {
      const denial = run.lifecycle.lastDenial;
      if (precedes(run, run.lifecycle.question) && denial && ranFreely(context, run)) {
        yield [run.event, `ran before it was asked about, and was then denied on line ${denial.event.line}`];
      }
    }
  },
};

function* afterTheEnd(events: readonly AuditEvent[]): Generator<Breach> {
  let end: AuditEvent | undefined;
  for (const event of events) {
    if (event.type === 'session_start') end = undefined;
    else if (end) yield [event, `follows the end of the session on line ${end.line}`];
    else if (event.type === 'session_end') end = event;
  }
}

function* misplacedOutcomes(lifecycles: Iterable<Lifecycle>): Generator<Breach> {
  for (const { outcomes } of lifecycles) {
    for (const outcome of outcomes) {
      const late = lateCause(outcome);
      if (late) yield [outcome.event, `has its outcome before the ${late.event.type} on line ${late.event.line}`];
    }
    const second = outcomes[1];
    if (second && outcomes.some(({ event }) => event.type === 'action_blocked'))
      yield [second.event, `was blocked, yet has more than one outcome, the first on line ${outcomes[0]?.event.line}`];
  }
}

/** A step that should have led to this outcome, but comes after it. */
function lateCause(outcome: Outcome): Step | undefined {
  const { lifecycle, approval } = outcome;
  if (precedes(outcome, lifecycle.proposal)) return lifecycle.proposal;
  if (precedes(outcome, approval?.request)) return approval?.request;
  return precedes(outcome, approval?.decision) ? approval?.decision : undefined;
}
