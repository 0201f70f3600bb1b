import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify, type KeyObject } from 'node:crypto';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { writeAtomically } from './files.js';
import { readInput } from './input.js';
import { withLock } from './lock.js';
import { stateFolder } from './state.js';
import { readStored, writeStored } from './stored.js';

const VERSION = 1;
const MAX_KEY_MEGABYTES = 1;

export function ledgerPublicKeyFile(): string {
  return path.join(stateFolder(), 'keys/ledger.pub');
}

/** This machine's key for ledger heads and exports, made on first use. It approves nothing. */
export function ledgerKey(): KeyObject {
  const file = path.join(stateFolder(), 'keys/ledger.json');
  const read = (): string | undefined => readStored<{ privateKey: string }>(file, VERSION)?.privateKey;
  return createPrivateKey(read() ?? withLock(`${file}.lock`, () => read() ?? createLedgerKey(file)));
}

function createLedgerKey(file: string): string {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519', {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
  writeAtomically(ledgerPublicKeyFile(), publicKey);
  writeStored(file, VERSION, { privateKey });
  return privateKey;
}

export function readPublicKey(file: string): KeyObject {
  const text = readInput(file, MAX_KEY_MEGABYTES);
  try {
    return createPublicKey(text);
  } catch {
    throw new CountersignError(
      'bad-input',
      `Cannot read a public key in PEM form from ${file}. It starts with -----BEGIN PUBLIC KEY-----.`,
    );
  }
}

export function keyId(key: KeyObject): string {
  const publicKey = key.type === 'public' ? key : createPublicKey(key);
  return sha256(publicKey.export({ type: 'spki', format: 'der' })).slice(0, 16);
}

export function signText(key: KeyObject, text: string): string {
  return sign(null, Buffer.from(text), key).toString('base64');
}

export function isSignedBy(key: KeyObject, text: string, signature: string): boolean {
  return verify(null, Buffer.from(text), key, Buffer.from(signature, 'base64'));
}
