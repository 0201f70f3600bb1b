import * as v from 'valibot';
import { ExactNumber, isObject, type JsonObject } from '../../audit/trace/json.js';

/** The hash covers defaults too, so each field that may be left out is filled in. */
function orNull<Schema extends v.GenericSchema>(schema: Schema): v.NullishSchema<Schema, null> {
  return v.nullish(schema, null);
}

function text(limit: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.check((value) => value !== '' && Array.from(value).length <= limit, `must have 1 to ${limit} characters`),
  );
}

export function isFlatValue(value: unknown): boolean {
  if (value instanceof ExactNumber) return /^-?\d+$/.test(value.canonical);
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isInteger(value);
}

/** Not a `record`, which would drop a key such as `constructor` from what is hashed. */
const Flat = v.custom<JsonObject>(
  (value) => isObject(value) && Object.values(value).every(isFlatValue),
  'must hold only strings, integers, booleans and nulls',
);
const Version = v.optional(v.pipe(v.string(), v.regex(/^1\.\d+$/, 'must be 1.x')), '1.0');
const Time = v.pipe(
  v.string(),
  v.check(
    (time) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{6})?Z$/.test(time) && !Number.isNaN(Date.parse(time)),
    'must be a UTC time that ends in Z',
  ),
);
const Names = v.pipe(v.array(v.string()), v.minLength(1, 'must not be empty'));
const MaybeText = orNull(v.string());
const Id = text(128);

const Principal = v.strictObject({
  principal_id: v.pipe(v.string(), v.regex(/^[A-Za-z0-9][\w.:-]{0,127}$/, 'must be a plain id')),
  principal_type: v.picklist(['human', 'service', 'agent']),
  display_name: MaybeText,
});
const Money = v.strictObject({
  currency: v.pipe(v.string(), v.regex(/^[A-Z]{3}$/, 'must be three capitals')),
  minor_units: v.pipe(v.number(), v.safeInteger('must be a whole number'), v.minValue(0, 'must not be negative')),
});
const Fingerprint = v.strictObject({
  kind: v.picklist([
    'row_version',
    'etag',
    'revision',
    'updated_at_digest',
    'content_hash',
    'provider_status',
    'custom',
  ]),
  value: v.string(),
});

const Manifest = v.strictObject({
  schema_version: Version,
  manifest_id: Id,
  effect_type: Id,
  actor: Principal,
  principal: Principal,
  adapter: v.strictObject({ adapter_id: v.string(), adapter_version: v.string() }),
  target_resource: text(512),
  parameters: v.optional(Flat, {}),
  before_state_digest: MaybeText,
  expected_after_state_digest: MaybeText,
  state_fingerprint: orNull(Fingerprint),
  preconditions: v.optional(v.array(v.strictObject({ description: v.string(), fingerprint: Fingerprint })), []),
  risk: v.picklist(['low', 'medium', 'high', 'critical']),
  reversibility: v.picklist(['reversible', 'compensatable', 'irreversible']),
  blast_radius: v.picklist(['single_resource', 'bounded_set', 'broad', 'unbounded']),
  estimated_cost: orNull(Money),
  idempotency_key: Id,
  created_at: Time,
  expires_at: Time,
  nonce: Id,
  parent_manifest_id: MaybeText,
  metadata: v.optional(Flat, {}),
});

export const SealedManifestSchema = v.strictObject({
  manifest: Manifest,
  seal: v.strictObject({
    algorithm: v.literal('ed25519'),
    key_id: v.string(),
    manifest_hash: v.string(),
    signature: v.string(),
    sealed_at: Time,
  }),
});

const Scope = v.strictObject({
  target_resources: orNull(Names),
  recipients: orNull(Names),
  max_amount: orNull(Money),
  allowed_fields: orNull(Names),
  environments: orNull(Names),
});

export const GrantSchema = v.strictObject({
  schema_version: Version,
  grant_id: v.string(),
  manifest_hash: MaybeText,
  policy_bundle_hash: MaybeText,
  approval_set_hash: MaybeText,
  decision_envelope_hash: MaybeText,
  causal_graph_hash: MaybeText,
  authority_budget_id: MaybeText,
  issuer: Principal,
  subject: Principal,
  audience: Names,
  allowed_effect_types: Names,
  scope: v.optional(Scope, {}),
  issued_at: Time,
  not_before: Time,
  expires_at: Time,
  max_uses: v.optional(
    v.pipe(v.number(), v.safeInteger('must be a whole number'), v.minValue(1, 'must be at least 1')),
    1,
  ),
  nonce: v.string(),
  parent_grant_id: MaybeText,
  key_id: v.string(),
  algorithm: v.literal('ed25519'),
  signature: v.string(),
});

export type KarmaManifest = v.InferOutput<typeof Manifest>;
export type KarmaGrant = v.InferOutput<typeof GrantSchema>;
