import type { KeyObject } from 'node:crypto';
import { sha256 } from '../../core/digest.js';
import type { SessionRecords } from '../../ledger/read.js';
import { keyId, signText } from '../../platform/keys.js';
import { packageVersion } from '../../platform/package.js';

export interface Envelope {
  payloadType: string;
  /** Base64. */
  payload: string;
  signatures: { keyid: string; sig: string }[];
}

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** A session as an in-toto statement in a DSSE envelope. Its subject is the session's ledger file. */
export function toAttestation({ session, records }: SessionRecords, key: KeyObject): Envelope {
  // Made from the records, so that the digest is of exactly these, even while the session goes on.
  const file = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  const statement = JSON.stringify({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ name: `${session}.jsonl`, digest: { sha256: sha256(file) } }],
    predicateType: 'urn:countersign:session:v1',
    predicate: { producer: { name: 'countersign', version: packageVersion() }, session, records },
  });
  const signed = `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${Buffer.byteLength(statement)} ${statement}`;
  return {
    payloadType: PAYLOAD_TYPE,
    payload: Buffer.from(statement).toString('base64'),
    signatures: [{ keyid: keyId(key), sig: signText(key, signed) }],
  };
}
