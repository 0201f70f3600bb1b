import { isObject, type JsonObject } from '../../../audit/trace/json.js';
import { CountersignError } from '../../../core/errors.js';
import type { Chain } from '../schema.js';
import { fromAgentEval } from './agenteval.js';
import { fromCodeGovernor } from './codegovernor.js';
import { fromKarmaSakshi } from './karmasakshi.js';

/** Each with fields that only its documents have, in the order in which to try them. */
const IMPORTERS = {
  karmasakshi: { read: fromKarmaSakshi, signs: ['reproduction_metadata', 'observed_outcome', 'expected_effect'] },
  agenteval: { read: fromAgentEval, signs: ['trace_id', 'content_captured', 'agent_name'] },
  codegovernor: {
    read: fromCodeGovernor,
    signs: ['policyEvents', 'runs', 'reviews', 'estCostUsd', 'outcome', 'run_id'],
  },
};

export type ChainSource = keyof typeof IMPORTERS;

export const CHAIN_SOURCES = Object.keys(IMPORTERS) as ChainSource[];

/** Chains from another tool's document. `from` is worked out from its fields, unless given. */
export function importChains(document: unknown, options: { from?: ChainSource; actor?: string } = {}): Chain[] {
  const fields = isObject(document) ? document : {};
  const { from = sourceOf(fields), actor } = options;
  if (!from) {
    const cause = 'This is not an AgentEval trace, a KarmaSakshi fixture or a CodeGovernor summary, by its fields';
    throw new CountersignError('bad-input', `${cause}. If it is one, say which with --from.`);
  }
  return IMPORTERS[from]
    .read(document)
    .map((chain) => (actor ? { ...chain, event: { ...chain.event, actor_id: actor } } : chain));
}

function sourceOf(fields: JsonObject): ChainSource | undefined {
  // It has a run_id too, and would pass for a CodeGovernor summary in which nothing happened.
  if ('case_results' in fields)
    throw new CountersignError(
      'bad-input',
      'This is an AgentEval run report. Give it to `chain check --replay-report`.',
    );
  return CHAIN_SOURCES.find((source) => IMPORTERS[source].signs.some((sign) => sign in fields));
}
