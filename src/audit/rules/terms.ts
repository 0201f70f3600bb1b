import type { Answer, Execution, Instant, Proposal, Request } from '../events.js';
import type { Run, Step } from '../history.js';
import type { Context } from './rule.js';

type WithAction = Step<Proposal | Request | Execution> | undefined;

/** Like every comparison here, it is false when either side does not exist. */
export function differ({ policy }: Context, a: WithAction, b: WithAction): boolean {
  return policy.exact_action_binding && !!a && !!b && a.event.action.sha256 !== b.event.action.sha256;
}

export function precedes(a: Step | undefined, b: Step | undefined): boolean {
  return !!a && !!b && a.position < b.position;
}

/** The decision that an execution cites, if that came first and gave this answer. */
export function answerTo(run: Run, decision: Answer['decision']): Step<Answer> | undefined {
  const answer = run.approval?.decision;
  return precedes(answer, run) && answer?.event.decision === decision ? answer : undefined;
}

/** It cites no approval, and needed none. */
export function ranFreely({ covers }: Context, { approval, event }: Run): boolean {
  return !approval && (event.settled !== undefined || !covers(event.action));
}

export function earlierUse({ policy }: Context, run: Run): Step<Execution> | undefined {
  const first = run.approval?.spentBy;
  return policy.single_use && precedes(first, run) ? first : undefined;
}

/** Microseconds by which a granted execution missed its deadline. An expiry can shorten the policy's age, not extend it. */
export function lateness({ policy }: Context, run: Run): Instant {
  const grant = answerTo(run, 'allow')?.event;
  if (!grant) return 0n;
  const oldest = grant.at + BigInt(policy.max_age_seconds) * 1_000_000n;
  return run.event.at - (grant.expiresAt !== undefined && grant.expiresAt < oldest ? grant.expiresAt : oldest);
}

/** A denial stands unless a faultless approval came after it. */
export function defies(context: Context, run: Run, denial: Step<Answer> | undefined): denial is Step<Answer> {
  return denial !== undefined && !(precedes(denial, run.approval?.decision) && isClean(context, run));
}

function isClean(context: Context, run: Run): boolean {
  const grant = answerTo(run, 'allow');
  const request = run.approval?.request;
  return (
    grant?.lifecycle === run.lifecycle &&
    request?.lifecycle === run.lifecycle &&
    precedes(request, grant) &&
    !differ(context, run, request) &&
    !differ(context, request, run.lifecycle.proposal) &&
    run.intentCount <= 1 &&
    run.event.at >= grant.event.at &&
    !earlierUse(context, run) &&
    lateness(context, run) <= 0n
  );
}
