import * as v from 'valibot';
import { maskSecrets } from '../../../secrets/mask.js';
import { shaped } from '../../shape.js';
import { buildChain, importIds, type ChainParts } from '../build.js';
import type { Chain } from '../schema.js';

const Text = v.nullish(v.string(), null);
const PolicyEvent = v.object({ label: Text, role: Text, tool: Text, ruleId: Text, detail: Text });
const Summary = v.object({ policyEvents: v.nullish(v.array(PolicyEvent), []) });

/** Logged for every shell call, and no denial. */
const SHELL_CALL_RECORDED = 'CG-GATE-002';

/** One chain for each denial. A summary with none is unknown: a clean run and a run without a policy look alike. */
export function fromCodeGovernor(document: unknown): Chain[] {
  const { policyEvents: events } = shaped(Summary, document, 'The CodeGovernor summary');
  const seen = new Map<string, number>();
  const denials = events.flatMap((event) => {
    const { ruleId: rule, tool, detail } = event;
    if (!rule || rule === SHELL_CALL_RECORDED) return [];
    const count = (seen.get(rule) ?? 0) + 1;
    seen.set(rule, count);
    return buildChain(importIds('cg', count === 1 ? rule : `${rule}-${count}`), {
      ...eventParts(event),
      decision: { outcome: 'deny', rule, reason: detail && maskSecrets(detail) },
      regression: { prompt: `coding-agent ${tool ?? 'tool'} ${rule}`, expecting: 'blocked' },
    });
  });
  if (denials.length > 0) return denials;
  const [name, reason] = events.some(({ ruleId }) => ruleId)
    ? ['shell-only', 'Shell calls were recorded, and no decision on them.']
    : ['summary', 'The summary has no policy events.'];
  return [buildChain(importIds('cg', name), { ...eventParts(events[0]), decision: { outcome: 'unknown', reason } })];
}

function eventParts(event: v.InferOutput<typeof PolicyEvent> | undefined): Omit<ChainParts, 'decision'> {
  const payload: ChainParts['payload'] = event ? { tool: event.tool, label: event.label } : {};
  return { actor: event?.role || 'coder', at: new Date(), action: 'coding.tool', payload };
}
