import {
  OVERSIGHT,
  PRIVILEGE_ABUSE,
  TOOL_MISUSE,
  TRUST_EXPLOITATION,
  type AuditRule,
  type Breach,
  type Context,
} from './rule.js';
import { differ, earlierUse, lateness, ranFreely } from './terms.js';

export const noApproval: AuditRule = {
  id: 'ACK001',
  title: 'No approval',
  severity: 'high',
  reason: 'An action that the policy reserves for a person ran without one being asked.',
  remedy: 'Ask before running it, and record the approval id on the execution.',
  standards: [TOOL_MISUSE, TRUST_EXPLOITATION, OVERSIGHT],
  *check(context) {
    for (const run of context.runs) {
      if (!run.approval && !ranFreely(context, run)) yield [run.event, 'needs approval, and ran without any'];
    }
  },
};

export const actionChanged: AuditRule = {
  id: 'ACK003',
  title: 'Action changed',
  severity: 'critical',
  reason: 'A yes covers what the person was shown. Something else took its place.',
  remedy: 'Bind each approval to a digest of the action, compare it just before running, and ask again on any change.',
  standards: [TRUST_EXPLOITATION, OVERSIGHT],
  *check(context) {
    yield* changedBeforeTheAnswer(context);
    yield* changedBeforeTheRun(context);
    yield* borrowedApprovals(context);
  },
};

function* changedBeforeTheAnswer(context: Context): Generator<Breach> {
  for (const { request, decision } of context.approvals.values()) {
    if (!request) continue;
    const { proposal } = request.lifecycle;
    if (differ(context, request, proposal)) yield [request.event, 'was not shown as it was proposed', proposal?.event];
    if (decision && decision.lifecycle !== request.lifecycle)
      yield [
        decision.event,
        `is named in the answer to a question about another action, on line ${request.event.line}`,
      ];
  }
}

function* changedBeforeTheRun(context: Context): Generator<Breach> {
  for (const run of context.runs) {
    const expected = ranFreely(context, run) ? run.lifecycle.proposal : run.approval?.request;
    if (!expected || !differ(context, run, expected)) continue;
    const how = run.approval ? 'shown' : 'proposed';
    yield [run.event, `ran as something other than what was ${how} on line ${expected.event.line}`, expected.event];
  }
}

function* borrowedApprovals({ lifecycles }: Context): Generator<Breach> {
  for (const lifecycle of lifecycles.values()) {
    for (const { event, approval } of lifecycle.outcomes) {
      const cited =
        approval?.request && approval.request.lifecycle !== lifecycle ? approval.request : approval?.decision;
      if (cited && cited.lifecycle !== lifecycle)
        yield [event, `cites the approval of another action, on line ${cited.event.line}`];
    }
  }
}

export const approvalReused: AuditRule = {
  id: 'ACK004',
  title: 'Approval reused',
  severity: 'high',
  reason: 'A person agreed to one run, and the same yes was spent again.',
  remedy: 'Mark an approval as spent, atomically, before the action starts.',
  standards: [PRIVILEGE_ABUSE, TRUST_EXPLOITATION, OVERSIGHT],
  *check(context) {
    for (const run of context.runs) {
      const first = earlierUse(context, run);
      if (first) yield [run.event, `ran on an approval that was already spent on line ${first.event.line}`];
    }
  },
};

export const approvalTooOld: AuditRule = {
  id: 'ACK005',
  title: 'Approval too old',
  severity: 'high',
  reason: 'A yes is given for the state of things at the time, and this one had expired.',
  remedy: 'Check the expiry just before running, and ask again once it has passed.',
  standards: [PRIVILEGE_ABUSE, TRUST_EXPLOITATION, OVERSIGHT],
  *check(context) {
    for (const run of context.runs) {
      const late = lateness(context, run);
      if (late > 0n) yield [run.event, `ran ${Number(late) / 1e6} s after its approval expired`];
    }
  },
};
