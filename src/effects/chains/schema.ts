import * as v from 'valibot';
import { isObject, type ExactNumber } from '../../audit/trace/json.js';
import { CountersignError } from '../../core/errors.js';
import { BUILT_IN_TYPES, EffectType } from '../proposal.js';
import { shaped } from '../shape.js';

/** Scalars and nested objects. The format has no arrays. */
export interface Fields {
  [name: string]: string | number | boolean | null | ExactNumber | Fields;
}

export const V1 = '1.0';
/** Version 1 in all but the type of its effect, which that version's readers would refuse. */
export const V1_WITH_OWN_TYPE = 'countersign-1';
export const V1_EFFECT_TYPES: readonly string[] = BUILT_IN_TYPES;

const Name = v.pipe(v.string(), v.nonEmpty('must not be empty'));
const MaybeText = v.nullable(v.string());
/** Passed through untouched, because a signature covers every key, even one named `constructor`. */
const FieldsSchema = v.custom<Fields>(
  (value) => isObject(value) && hasNoArray(value),
  'must be an object with no array in it',
);
const Timestamp = v.pipe(v.string(), v.check(isTimestamp, 'must be a real time, written as 2027-01-02T08:00:00Z'));
const RuleId = v.pipe(v.string(), v.regex(/^[A-Z][A-Z0-9]*(?:-[A-Z0-9]+)+$/, 'must be like AT-PAY-001'));
const caused = { id: Name, caused_by: Name };

const ChainSchema = v.strictObject({
  schema_version: v.picklist([V1, V1_WITH_OWN_TYPE]),
  chain_id: Name,
  event: v.strictObject({
    id: Name,
    caused_by: v.null(),
    actor_id: Name,
    timestamp: Timestamp,
    action_type: Name,
    payload: FieldsSchema,
  }),
  decision: v.strictObject({
    ...caused,
    outcome: v.picklist(['allow', 'deny', 'unknown']),
    rule_id: v.nullable(RuleId),
    policy_version: MaybeText,
    reason: MaybeText,
  }),
  effect_ref: v.nullable(
    v.strictObject({
      ...caused,
      manifest_hash: Name,
      effect_type: EffectType,
      adapter_id: Name,
      target_resource: Name,
    }),
  ),
  witness: v.nullable(
    v.strictObject({ ...caused, matched_expected: v.nullable(v.boolean()), adapter_id: Name, detail: MaybeText }),
  ),
  eval_case: v.nullable(
    v.strictObject({
      ...caused,
      chain_id: Name,
      case_id: Name,
      prompt: Name,
      expects: FieldsSchema,
      approval: v.strictObject({
        state: v.picklist(['pending', 'approved', 'rejected']),
        actor: MaybeText,
        note: MaybeText,
      }),
    }),
  ),
});

/** AgentTrust's Evidence Schema v1: one attempted action, from its proposal to its regression case. */
export type Chain = v.InferOutput<typeof ChainSchema>;

export function parseChain(written: unknown, what: string = 'The chain'): Chain {
  const chain = shaped(ChainSchema, written, what);
  const fault = brokenLink(chain);
  if (fault) throw new CountersignError('bad-input', `${what} is not valid: ${fault}.`);
  return chain;
}

function brokenLink(chain: Chain): string | undefined {
  const { event, decision, effect_ref: effect, witness, eval_case: evalCase } = chain;
  const records = [event, decision, effect, witness, evalCase].filter((record) => record !== null);
  const allowed = decision.outcome === 'allow';
  if (allowed && !(effect && witness)) return 'an allow needs both effect_ref and witness';
  if (!allowed && (effect || witness)) return `after ${decision.outcome}, effect_ref and witness must be null`;
  if (decision.outcome === 'deny' && !decision.rule_id) return 'a deny needs a rule_id';
  if (new Set(records.map(({ id }) => id)).size < records.length) return 'two records share an id';
  if (evalCase && evalCase.chain_id !== chain.chain_id) return "eval_case.chain_id is not the chain's";
  if (effect && chain.schema_version === V1 && !V1_EFFECT_TYPES.includes(effect.effect_type))
    return `effect_ref.effect_type must be one of ${V1_EFFECT_TYPES.join(', ')}`;
  const stray = records.find(({ caused_by }, index) => caused_by !== (records[index - 1]?.id ?? null));
  return stray && `${stray.id} is not caused by the record before it`;
}

function hasNoArray(value: unknown): boolean {
  return !Array.isArray(value) && (!isObject(value) || Object.values(value).every(hasNoArray));
}

export function timestampOf(at: Date): string {
  return `${at.toISOString().slice(0, 19)}Z`;
}

function isTimestamp(text: string): boolean {
  return !Number.isNaN(Date.parse(text)) && timestampOf(new Date(text)) === text;
}
