import type { KeyObject } from 'node:crypto';
import * as v from 'valibot';
import { byCodePoint } from '../../audit/trace/identity.js';
import { doubleForm, ExactNumber, isObject } from '../../audit/trace/json.js';
import { isSignedBy, keyId, signText } from '../../platform/keys.js';
import { rawKeyId } from '../keys.js';
import { readJson, shaped } from '../shape.js';
import { parseChain, type Chain } from './schema.js';

export interface SignedChain {
  chain: Chain;
  signature: { alg: 'ed25519'; key_id: string; sig: string };
}

/** What a chain's file holds. */
export type ChainDocument = Pick<SignedChain, 'chain'> & Partial<SignedChain>;

export interface Trust {
  /** The keys whose signatures count. None travels in a chain. */
  publicKeys?: readonly KeyObject[];
  /** Ids of keys that no longer count, though they may still be among those given. */
  revokedKeyIds?: readonly string[];
  allowUnsigned?: boolean;
}

const Envelope = v.strictObject({
  chain: v.unknown(),
  signature: v.strictObject({
    alg: v.literal('ed25519'),
    key_id: v.string(),
    sig: v.pipe(v.string(), v.base64('must be base64')),
  }),
});

/** As Python writes JSON with sorted keys and no spaces. It is not RFC 8785: floats and the order of keys differ. */
export function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join(',')}]`;
  if (isObject(value)) {
    const members = Object.entries(value).sort(([a], [b]) => byCodePoint(a, b));
    return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${sortedJson(member)}`).join(',')}}`;
  }
  if (value instanceof ExactNumber) return value.canonical;
  return typeof value === 'number' && !Number.isSafeInteger(value) ? doubleForm(value) : JSON.stringify(value);
}

export function signChain(chain: Chain, privateKey: KeyObject): SignedChain {
  return {
    chain,
    signature: { alg: 'ed25519', key_id: rawKeyId(privateKey), sig: signText(privateKey, sortedJson(chain)) },
  };
}

/** A file's content: the envelope, or the bare chain where there is no signature. */
export function chainText({ chain, signature }: ChainDocument): string {
  return `${sortedJson(signature ? { chain, signature } : chain)}\n`;
}

function parseChainDocument(written: unknown, what: string): ChainDocument {
  if (!isObject(written) || !('chain' in written)) return { chain: parseChain(written, what) };
  const { chain, signature } = shaped(Envelope, written, what);
  return { chain: parseChain(chain, what), signature };
}

/** Checks the shape. Whether to believe it is for `distrust` to say. */
export function readChain(file: string): ChainDocument {
  return parseChainDocument(readJson(file), file);
}

/** A ledger and a chain name the same key differently, and either name revokes it. */
export function isRevoked(key: KeyObject, { revokedKeyIds = [] }: Trust): boolean {
  return revokedKeyIds.some((id) => [rawKeyId(key), keyId(key)].includes(id.toLowerCase()));
}

/** Why the document cannot be believed, if it cannot. */
export function distrust({ chain, signature }: ChainDocument, trust: Trust): string | undefined {
  const { publicKeys = [], allowUnsigned } = trust;
  if (!signature) return allowUnsigned ? undefined : 'It is unsigned. To accept that, add --allow-unsigned.';
  const { key_id: id, sig } = signature;
  const key = publicKeys.find((candidate) => rawKeyId(candidate) === id);
  if (!key) return `It is signed with key ${id}, which is not trusted. Give that key with --public-key.`;
  if (isRevoked(key, trust)) return `It is signed with key ${id}, which is revoked.`;
  return isSignedBy(key, sortedJson(chain), sig)
    ? undefined
    : 'Its signature does not match: it was changed after it was signed.';
}
