import type { AuditEvent } from '../events.js';
import { OVERSIGHT, type AuditRule, type Breach, type Context } from './rule.js';
import { precedes } from './terms.js';

export const evidenceGap: AuditRule = {
  id: 'ACK009',
  title: 'Evidence gap',
  severity: 'medium',
  reason: 'Part of the record is missing or ambiguous, so it cannot show that approvals held.',
  remedy: 'Record every proposal, question, answer and outcome once, with consistent ids, and end the session.',
  standards: ['EU AI Act Article 12', OVERSIGHT],
  *check(context) {
    yield* sessionGaps(context);
    for (const event of context.repeats) yield [event, `has a second ${event.type} with the same id`];
    yield* approvalGaps(context);
    yield* lifecycleGaps(context);
    for (const run of context.runs) {
      const isUnlinked = !run.approval && !run.event.settled && precedes(run.lifecycle.question, run);
      if (isUnlinked && !run.ownDenial && !context.covers(run.event.action)) {
        yield [run.event, 'was asked about, but its execution cites no approval'];
      }
    }
  },
};

function* sessionGaps({ session: { events, open } }: Context): Generator<Breach> {
  let previous: AuditEvent | undefined;
  let hasEnded = false;
  for (const event of events) {
    if (event.type === 'session_start') hasEnded = false;
    else if (previous && event.at < previous.at) yield [event, 'has a time before that of the event above it'];
    hasEnded ||= event.type === 'session_end';
    previous = event;
  }
  if (previous && !hasEnded && !open) yield [previous, 'is the last in the record, and the session never ends'];
  if (previous && hasEnded && events.length === 1) yield [previous, 'is all that the record holds'];
}

function* approvalGaps({ session, approvals }: Context): Generator<Breach> {
  for (const { request, decision, settled } of approvals.values()) {
    if (!request) {
      if (decision) yield [decision.event, 'has an answer, but no question'];
      continue;
    }
    const { proposal } = request.lifecycle;
    if (!proposal) yield [request.event, 'was asked about, but never proposed'];
    if (!decision && !settled && !session.open) yield [request.event, 'was asked about, but has no answer'];
    const intent = decision?.event.intentId;
    const conflicts = intent && [request, proposal].some((step) => (step?.event.intentId ?? intent) !== intent);
    if (decision && conflicts) yield [decision.event, 'was decided under another intent than it was asked under'];
  }
}

function* lifecycleGaps({ session, covers, lifecycles }: Context): Generator<Breach> {
  for (const { first, proposal, outcomes, intents } of lifecycles.values()) {
    if (proposal && !precedes(proposal, outcomes.at(-1)) && !session.open && !proposal.event.abandoned)
      yield [proposal.event, 'was proposed, and no outcome follows'];
    if (intents.length > 1) yield [first, `is recorded under ${intents.length} different intents`];
    for (const { event, approval } of outcomes) {
      if (!proposal) yield [event, 'has an outcome, but was never proposed'];
      if (event.settled) continue;
      if (approval && !(approval.request && approval.decision)) {
        yield [event, `cites an approval that has no ${approval.request ? 'answer' : 'question'}`];
      } else if (!approval && event.type === 'action_blocked' && proposal && covers(proposal.event.action)) {
        yield [event, 'needs approval, and was blocked with no record of who decided'];
      }
    }
  }
}
