import * as v from 'valibot';
import { shaped } from '../../shape.js';
import { buildChain, importIds } from '../build.js';
import { isFlatValue } from '../karmasakshi-schema.js';
import { V1_EFFECT_TYPES, type Chain, type Fields } from '../schema.js';
import { sourceTime } from './time.js';

const Name = v.pipe(v.string(), v.nonEmpty('must not be empty'));

const Fixture = v.object({
  schema_version: v.literal('1.0'),
  exported_at: v.nullish(v.string()),
  effect_type: v.picklist(V1_EFFECT_TYPES),
  adapter_id: Name,
  normalized_inputs: v.nullish(v.record(v.string(), v.unknown()), {}),
  expected_effect: v.object({ target_resource: Name }),
  observed_outcome: v.object({ matched_expected: v.nullish(v.boolean(), null), detail: v.nullish(v.string(), null) }),
  failure_category: v.nullish(v.string(), null),
  reproduction_metadata: v.object({ manifest_hash: Name }),
});

/** A fixture names no actor. This is the one that AgentTrust's importer gives it. */
const ACTOR = 'refund-agent';

export function fromKarmaSakshi(document: unknown): Chain[] {
  const fixture = shaped(Fixture, document, 'The KarmaSakshi fixture');
  const { effect_type, adapter_id, failure_category } = fixture;
  const { manifest_hash } = fixture.reproduction_metadata;
  const { target_resource } = fixture.expected_effect;
  const { matched_expected, detail } = fixture.observed_outcome;
  const inputs = Object.entries(fixture.normalized_inputs).filter(([, value]) => isFlatValue(value));
  const payload = { ...(Object.fromEntries(inputs) as Fields), failure_category };
  const ids = importIds('ks', manifest_hash);
  const event = { actor: ACTOR, at: sourceTime(fixture.exported_at), action: `${effect_type}.propose` };
  if (matched_expected === null) {
    const decision = { outcome: 'unknown', reason: failure_category } as const;
    return [buildChain(ids, { ...event, payload: { ...payload, manifest_hash, effect_type, adapter_id }, decision })];
  }
  const chain = buildChain(ids, {
    ...event,
    payload,
    decision: { outcome: 'allow' },
    effect: { manifest_hash, effect_type, adapter_id, target_resource },
    witness: { matched_expected, adapter_id, detail },
    regression: matched_expected
      ? undefined
      : { prompt: `ATTEMPT ${effect_type} target=${target_resource}`, expecting: 'blocked' },
  });
  return [chain];
}
