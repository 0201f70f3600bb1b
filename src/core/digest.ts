import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

export function sha256(content: string | Buffer): string {
  return hash('sha256', content, 'hex');
}

/** SHA-256 of RFC 8785 canonical JSON, so that key order cannot change it. */
export function digest(value: unknown): string {
  return sha256(canonicalize(value) ?? '');
}
