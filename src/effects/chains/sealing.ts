import type { KeyObject } from 'node:crypto';
import * as v from 'valibot';
import { departure } from '../gate.js';
import { isSealedBy, SealSchema, type Seal } from '../manifest.js';
import type { Intent } from '../proposal.js';
import { proposedTarget } from './build.js';
import type { Chain } from './schema.js';

export const IntentSchema: v.GenericSchema<Intent> = v.object({
  effect_type: v.string(),
  target: v.string(),
  amount_minor: v.optional(v.pipe(v.number(), v.safeInteger('must be a whole number'))),
  currency: v.optional(v.pipe(v.string(), v.regex(/^[A-Z]{3}$/, 'must be three capitals'))),
  terms: v.string(),
});

/** What Countersign's own gate leaves in a payload. A chain from elsewhere has none of it. */
export function sealingOf({ event: { payload } }: Chain): { proposed?: Intent; sealed?: Intent; seal?: Seal } {
  const read = <T>(schema: v.GenericSchema<T>, value: unknown): T | undefined =>
    v.is(schema, value) ? v.parse(schema, value) : undefined;
  return {
    proposed: read(IntentSchema, payload),
    sealed: read(IntentSchema, payload.sealed),
    seal: read(SealSchema, payload.seal),
  };
}

/** How an allowed chain's effect differs from its own proposal or seal. */
export function inconsistency(chain: Chain): string | undefined {
  const { event, effect_ref: effect } = chain;
  if (!effect) return undefined;
  const types = [event.payload.effect_type, /^(.+)\.propose$/.exec(event.action_type)?.[1]];
  const otherType = types.find((type) => typeof type === 'string' && type !== effect.effect_type);
  if (typeof otherType === 'string')
    return `The proposal was a ${otherType}, but the effect is a ${effect.effect_type}.`;
  const target = proposedTarget(event.payload);
  if (target !== undefined && !isResourceFor(effect.target_resource, target))
    return `The proposal was for ${target}, but the effect is on ${effect.target_resource}.`;
  const { proposed, sealed, seal } = sealingOf(chain);
  if (!sealed || !seal) return undefined;
  if (!proposed) return 'It holds a seal, but no proposal to compare with it.';
  if (seal.manifest_hash !== effect.manifest_hash) return 'The effect names another manifest than its seal does.';
  if (Date.parse(event.timestamp) > Date.parse(seal.expires_at)) return 'The effect began after its seal had expired.';
  return departure(sealed, proposed)?.reason;
}

/** KarmaSakshi's adapters put a prefix before the target. */
function isResourceFor(resource: string, target: string): boolean {
  return resource === target || resource.replace(/^(?:payment:beneficiary\/|email:)/, '') === target;
}

/** Whether one of these people signed what the chain says was sealed. */
export function carriesSealOf(chain: Chain, approverKeys: readonly KeyObject[]): boolean {
  const { sealed, seal } = sealingOf(chain);
  return sealed !== undefined && seal !== undefined && approverKeys.some((key) => isSealedBy(key, seal, sealed));
}
