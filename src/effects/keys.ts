import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  randomBytes,
  scryptSync,
  type KeyObject,
} from 'node:crypto';
import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { sha256 } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { writeAtomically } from '../platform/files.js';
import { readPublicKey } from '../platform/keys.js';
import { writeStored } from '../platform/stored.js';
import { parseJson, readDocument, readJson, shaped } from './shape.js';

/** A person whose seal counts. */
export interface Approver {
  name: string;
  /** An Ed25519 public key, or its 32 bytes in base64. */
  key: KeyObject | string;
}

const VERSION = 1;
const MIN_PASSPHRASE_LENGTH = 10;
const KeyFile = v.object({ version: v.literal(VERSION), salt: v.string(), privateKey: v.string() });

export function publicKeyOf(key: KeyObject | string): KeyObject {
  if (typeof key !== 'string') return key.type === 'public' ? key : createPublicKey(key);
  const bytes = Buffer.from(key, 'base64');
  if (bytes.length !== 32) throw new CountersignError('bad-input', 'An Ed25519 public key is 32 bytes, in base64.');
  return createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') } });
}

export function rawKey(key: KeyObject): Buffer {
  if (key.asymmetricKeyType !== 'ed25519')
    throw new CountersignError('bad-input', `The key is ${key.asymmetricKeyType}, and only Ed25519 is supported.`);
  return Buffer.from(publicKeyOf(key).export({ format: 'jwk' }).x ?? '', 'base64url');
}

/** As a signed envelope names its key: by the raw bytes, where the ledger's `keyId` takes the SPKI form. */
export function rawKeyId(key: KeyObject): string {
  return sha256(rawKey(key)).slice(0, 16);
}

/** From SPKI PEM, or from the JSON that KarmaSakshi writes. */
export function readTrustedKey(file: string): KeyObject {
  const text = readDocument(file);
  if (!text.trimStart().startsWith('{')) return readPublicKey(file);
  const written = parseJson(text, file);
  if (v.is(v.object({ privateKey: v.string() }), written))
    throw new CountersignError('bad-input', `${file} is a private key. Give the .pub file beside it.`);
  return publicKeyOf(shaped(v.object({ public_key_base64: v.string() }), written, file).public_key_base64);
}

/** Writes the locked key to `file`, and its public half to `file`.pub. There is no way to write one unlocked. */
export function createApproverKey(file: string, passphrase: string): KeyObject {
  if (passphrase.length < MIN_PASSPHRASE_LENGTH)
    throw new CountersignError('bad-input', `The passphrase needs at least ${MIN_PASSPHRASE_LENGTH} characters.`);
  const existing = [file, `${file}.pub`].find(existsSync);
  if (existing)
    throw new CountersignError('refused', `${existing} exists, and was left alone. Name another with --key.`);
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const salt = randomBytes(16).toString('base64');
  const lock = { cipher: 'aes-256-cbc', passphrase: stretch(passphrase, salt) };
  writeStored(file, VERSION, { salt, privateKey: privateKey.export({ type: 'pkcs8', format: 'pem', ...lock }) });
  writeAtomically(`${file}.pub`, publicKey.export({ type: 'spki', format: 'pem' }), 0o644);
  return publicKey;
}

export function unlockApproverKey(file: string, passphrase: string): KeyObject {
  const { salt, privateKey } = shaped(KeyFile, readJson(file), `The key file ${file}`);
  try {
    return createPrivateKey({ key: privateKey, passphrase: stretch(passphrase, salt) });
  } catch {
    throw new CountersignError('refused', `That passphrase does not unlock ${file}.`);
  }
}

/** An agent may be able to read the file, and PKCS #8's own 2,048 rounds would let it guess quickly. */
function stretch(passphrase: string, salt: string): string {
  return scryptSync(passphrase.normalize(), salt, 32, { N: 2 ** 17, maxmem: 2 ** 28 }).toString('hex');
}
