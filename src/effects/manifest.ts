import type { KeyObject } from 'node:crypto';
import * as v from 'valibot';
import type { Grant } from '../approvals/grants.js';
import { digest } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { isSignedBy, signText } from '../platform/keys.js';
import { disguiseIn, spelledOut } from './disguise.js';
import type { State } from './effect.js';
import { publicKeyOf, rawKeyId, type Approver } from './keys.js';
import { intentOf, parseProposal, targetsIn, type Intent, type Proposal } from './proposal.js';
import { shaped } from './shape.js';

/** One exact effect, with everything that the person's yes depends on. */
export interface Manifest {
  version: 1;
  /** The start of the digest of the other fields. */
  id: string;
  proposal: Proposal;
  adapter: string;
  state: State;
  idempotencyKey: string;
  actor: string;
  note?: string;
  preparedAt: string;
  expiresAt: string;
  nonce: string;
}

/** A person's signature. With the intent alone, it can be checked by someone who may not see the manifest. */
export interface Seal {
  manifest_hash: string;
  key_id: string;
  sealed_at: string;
  expires_at: string;
  signature: string;
}

export interface SealedManifest {
  manifest: Manifest;
  seal: Seal;
}

/** What may be kept of a sealed manifest, and shown in a chain. It holds no message text. */
export interface SealSummary {
  manifest: Pick<Manifest, 'id' | 'adapter' | 'idempotencyKey'>;
  intent: Intent;
  seal: Seal;
}

export function summaryOf({ manifest: { id, adapter, idempotencyKey, proposal }, seal }: SealedManifest): SealSummary {
  return { manifest: { id, adapter, idempotencyKey }, intent: intentOf(proposal), seal };
}

/** A seal as the grant store and the ledger hold any person's yes. */
export function grantOf({ manifest, seal }: Pick<SealSummary, 'manifest' | 'seal'>, approver: string): Grant {
  return {
    by: approver,
    channel: 'seal',
    person: true,
    request: manifest.id,
    digest: seal.manifest_hash,
    grantedAt: seal.sealed_at,
    expiresAt: seal.expires_at,
  };
}

const Instant = v.pipe(v.string(), v.isoTimestamp('must be a time such as 2027-01-02T08:00:00.000Z'));

export const Label: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.regex(/^[^\p{Cc}\p{Cs}]{1,128}$/u, 'must be one line of 1 to 128 characters'),
);

const ManifestSchema = v.strictObject({
  version: v.literal(1),
  id: v.string(),
  proposal: v.unknown(),
  adapter: v.string(),
  state: v.record(v.string(), v.union([v.string(), v.number()])),
  idempotencyKey: Label,
  actor: Label,
  note: v.optional(v.string()),
  preparedAt: Instant,
  expiresAt: Instant,
  nonce: v.string(),
});

export const SealSchema: v.GenericSchema<Seal> = v.object({
  manifest_hash: v.string(),
  key_id: v.string(),
  sealed_at: Instant,
  expires_at: Instant,
  signature: v.string(),
});

export function manifestHash(manifest: Manifest): string {
  const { id: _, ...fields } = manifest;
  return `sha256:${digest(fields)}`;
}

export function withId(fields: Omit<Manifest, 'id'>): Manifest {
  return { ...fields, id: digest(fields).slice(0, 16) };
}

export function parseManifest(written: unknown): Manifest {
  const { id, proposal, ...fields } = shaped(ManifestSchema, written, 'The manifest');
  const manifest = withId({ ...fields, proposal: parseProposal(proposal) });
  if (manifest.id !== id)
    throw new CountersignError('bad-input', `Manifest ${id} was edited after it was prepared. Prepare it again.`);
  refuseDisguise(manifest.proposal);
  return manifest;
}

/** A file's name is vouched for by the disk. For a payee there is only the approver's eye. */
function refuseDisguise(proposal: Proposal): void {
  if (proposal.type === 'data.delete') return;
  for (const target of targetsIn(intentOf(proposal))) {
    const disguise = disguiseIn(target);
    if (disguise)
      throw new CountersignError(
        'bad-input',
        `"${spelledOut(target)}" ${disguise}, so it could pass for another name. Type it again.`,
      );
  }
}

export function parseSealed(written: unknown): SealedManifest {
  const { manifest, seal } = shaped(
    v.object({ manifest: v.unknown(), seal: SealSchema }),
    written,
    'The sealed manifest',
  );
  return { manifest: parseManifest(manifest), seal };
}

export function hasExpired({ expiresAt }: Manifest): boolean {
  return !(Date.now() <= Date.parse(expiresAt));
}

/** The person's yes. It needs only the manifest and their private key, so it can run on another machine. */
export function sealManifest(written: Manifest, privateKey: KeyObject): SealedManifest {
  const manifest = parseManifest(written);
  if (hasExpired(manifest))
    throw new CountersignError(
      'refused',
      `Manifest ${manifest.id} expired at ${manifest.expiresAt}. Prepare it again.`,
    );
  const terms = {
    manifest_hash: manifestHash(manifest),
    key_id: rawKeyId(privateKey),
    sealed_at: new Date().toISOString(),
    expires_at: manifest.expiresAt,
  };
  return {
    manifest,
    seal: { ...terms, signature: signText(privateKey, sealedText(terms, intentOf(manifest.proposal))) },
  };
}

function sealedText({ manifest_hash, key_id, sealed_at, expires_at }: Omit<Seal, 'signature'>, intent: Intent): string {
  return `countersign seal 1 ${digest({ manifest_hash, key_id, sealed_at, expires_at, intent })}`;
}

export function isSealedBy(key: KeyObject, seal: Seal, intent: Intent): boolean {
  return rawKeyId(key) === seal.key_id && isSignedBy(key, sealedText(seal, intent), seal.signature);
}

/** The trusted person who sealed exactly this manifest, if one did. */
export function approverOf({ manifest, seal }: SealedManifest, approvers: readonly Approver[]): Approver | undefined {
  if (seal.manifest_hash !== manifestHash(manifest) || seal.expires_at !== manifest.expiresAt) return undefined;
  const intent = intentOf(manifest.proposal);
  return approvers.find(({ key }) => isSealedBy(publicKeyOf(key), seal, intent));
}
