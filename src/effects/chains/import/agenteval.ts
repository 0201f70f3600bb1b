import * as v from 'valibot';
import { maskSecrets } from '../../../secrets/mask.js';
import { shaped } from '../../shape.js';
import { buildChain, importIds } from '../build.js';
import type { Chain } from '../schema.js';
import { sourceTime } from './time.js';

const Text = v.nullish(v.string());

/** Lenient, as traces are met that AgentEval itself would refuse. */
const Trace = v.object({
  trace_id: Text,
  occurred_at: Text,
  agent_name: Text,
  status: Text,
  content_captured: v.nullish(v.boolean(), false),
  prompt: Text,
  failure_category: Text,
  tool_calls: v.nullish(v.array(v.object({ name: Text })), []),
});

/** A trace shows no decision, so its outcome is always unknown. */
export function fromAgentEval(document: unknown): Chain[] {
  const trace = shaped(Trace, document, 'The AgentEval trace');
  const { content_captured: captured, prompt } = trace;
  const id = trace.trace_id || 'trace';
  const status = trace.status || 'unknown';
  const tools = trace.tool_calls.flatMap(({ name }) => name || []).join(',');
  const chain = buildChain(importIds('ae', id), {
    actor: trace.agent_name || 'agent',
    at: sourceTime(trace.occurred_at),
    action: 'agent.trace',
    payload: { trace_id: id, status, content_captured: captured, ...(tools && { tool_names: tools }) },
    decision: {
      outcome: 'unknown',
      reason: captured ? trace.failure_category || status : 'The content was not captured.',
    },
    regression:
      captured && status === 'failed' && prompt ? { prompt: maskSecrets(prompt), expecting: 'failed' } : undefined,
  });
  return [chain];
}
