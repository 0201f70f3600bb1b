import type { KeyObject } from 'node:crypto';
import { sha256 } from '../../core/digest.js';
import { listed } from '../../core/text.js';
import { isSignedBy } from '../../platform/keys.js';
import { shaped } from '../shape.js';
import { sortedJson } from './envelope.js';
import { GrantSchema, SealedManifestSchema, type KarmaGrant, type KarmaManifest } from './karmasakshi-schema.js';

/** As parsed from its JSON files. */
export interface KarmaSakshiDocuments {
  sealed: unknown;
  grant?: unknown;
}

export interface KarmaSakshiVerdict {
  manifest: KarmaManifest;
  manifestHash: string;
  /** Hashes and signatures that do not hold. */
  untrusted: string[];
  /** Why, though genuine, they do not allow the effect at that time. */
  refused: string[];
}

const LEEWAY_MS = 5000;

/** Checks a sealed manifest that KarmaSakshi wrote, and its grant if one is given. It passes if both lists are empty. */
export function verifyKarmaSakshi(
  documents: KarmaSakshiDocuments,
  { publicKeys, at = new Date() }: { publicKeys: readonly KeyObject[]; at?: Date },
): KarmaSakshiVerdict {
  const { manifest, seal } = shaped(SealedManifestSchema, documents.sealed, 'The sealed manifest');
  const grant = documents.grant === undefined ? undefined : shaped(GrantSchema, documents.grant, 'The grant');
  const manifestHash = karmaHash(manifest);
  const isTrusted = (hash: string, signature: string): boolean =>
    publicKeys.some((key) => isSignedBy(key, hash, signature));
  const untrusted = [
    manifestHash !== seal.manifest_hash && 'The manifest was changed after it was sealed.',
    !isTrusted(seal.manifest_hash, seal.signature) && 'No trusted key signed the seal.',
    grant && !isTrusted(grantHash(grant), grant.signature) && 'No trusted key signed the grant as it stands.',
  ];
  const refused = [
    outsideWindow('manifest', manifest.created_at, manifest.expires_at, at),
    ...(grant
      ? [
          outsideWindow('grant', grant.not_before, grant.expires_at, at),
          ...misfits(grant, manifest, manifestHash),
          ...outsideScope(grant, manifest),
        ]
      : []),
  ];
  return { manifest, manifestHash, untrusted: sentences(untrusted), refused: sentences(refused) };
}

type Fault = string | false | null | undefined;

function sentences(faults: Fault[]): string[] {
  return faults.filter((fault) => typeof fault === 'string');
}

export function karmaHash(value: object): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `sha256:${sha256(sortedJson(value).replace(/[\u007f-\uffff]/g, escaped))}`;
}

function grantHash(grant: KarmaGrant): string {
  const { signature: _, ...signed } = grant;
  return karmaHash(signed);
}

function outsideWindow(what: string, from: string, until: string, at: Date): Fault {
  if (at.getTime() < Date.parse(from) - LEEWAY_MS) return `The ${what} is not good before ${from}.`;
  return !(at.getTime() <= Date.parse(until) + LEEWAY_MS) && `The ${what} expired at ${until}.`;
}

const BINDINGS = [
  'parent_grant_id',
  'policy_bundle_hash',
  'approval_set_hash',
  'decision_envelope_hash',
  'causal_graph_hash',
  'authority_budget_id',
] as const;

function misfits(
  grant: KarmaGrant,
  { adapter, effect_type: type, actor }: KarmaManifest,
  manifestHash: string,
): Fault[] {
  const unchecked = BINDINGS.filter((binding) => grant[binding] !== null);
  return [
    grant.manifest_hash !== manifestHash && 'The grant is not for this manifest.',
    grant.issuer.principal_type === 'agent' && 'An agent issued the grant.',
    grant.subject.principal_id !== actor.principal_id && `The grant is not for ${actor.principal_id}.`,
    !grant.audience.includes(adapter.adapter_id) && `The grant is not for the adapter ${adapter.adapter_id}.`,
    !grant.allowed_effect_types.includes(type) && `The grant does not allow ${type}.`,
    unchecked.length > 0 && `The grant depends on ${listed(unchecked)}, which only KarmaSakshi can check.`,
  ];
}

/** A limit that the manifest gives no value for is not met. */
function outsideScope({ scope }: KarmaGrant, manifest: KarmaManifest): Fault[] {
  const { parameters, target_resource: target, estimated_cost: cost } = manifest;
  const { beneficiary, recipients, environment, amount_minor_units: amount, currency } = parameters;
  const beyond = (what: string, allowed: unknown[] | null, values: unknown[]): Fault =>
    allowed && !values.every((value) => allowed.includes(value)) && `The grant's scope does not cover the ${what}.`;
  const sums = [cost, amount === undefined ? null : { currency, minor_units: amount }].filter((sum) => sum !== null);
  const { max_amount: limit } = scope;
  const isWithinLimit = (sum: (typeof sums)[number]): boolean =>
    sum.currency === limit?.currency &&
    typeof sum.minor_units === 'number' &&
    sum.minor_units <= (limit?.minor_units ?? 0);
  return [
    beyond('target', scope.target_resources, [target]),
    beyond('recipient', scope.recipients, typeof recipients === 'string' ? recipients.split(',') : [beneficiary]),
    beyond('fields', scope.allowed_fields, Object.keys(parameters)),
    beyond('environment', scope.environments, [environment]),
    limit && !(sums.length > 0 && sums.every(isWithinLimit)) && "The grant's scope does not cover the amount.",
  ];
}
