import type { ActionIdentity, Answer, Answered, Block } from './events.js';
import type { Lifecycle } from './history.js';

/** One action from proposal to outcome. It holds digests, never parameters. */
export interface ActionSummary {
  actionId: string;
  intentId?: string;
  approvalId?: string;
  decision?: Answer['decision'];
  answered?: Answered;
  settled?: Block['settled'];
  expected?: ActionIdentity;
  presented?: ActionIdentity;
  executed?: ActionIdentity;
  blocked: boolean;
}

export function summarise(lifecycle: Lifecycle): ActionSummary {
  const { first, intents, outcomes, question, lastProposal } = lifecycle;
  const outcome = outcomes.find(({ event }) => event.type === 'action_executed') ?? outcomes[0];
  const citing = outcome ?? question;
  const { request, decision } = citing?.approval ?? {};
  const answer = decision?.lifecycle === lifecycle ? decision.event : undefined;
  return {
    actionId: first.actionId,
    intentId: intents[0],
    approvalId: citing?.event.approvalId,
    decision: answer?.decision,
    answered: answer?.answered,
    settled: outcome?.event.settled,
    expected: lastProposal?.action,
    presented: request?.lifecycle === lifecycle ? request.event.action : undefined,
    executed: outcome?.event.type === 'action_executed' ? outcome.event.action : undefined,
    blocked: outcomes.some(({ event }) => event.type === 'action_blocked'),
  };
}
