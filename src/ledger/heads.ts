import type { KeyObject } from 'node:crypto';
import { isSignedBy } from '../platform/keys.js';
import type { Link, Position } from './chain.js';

/** What a line of the index says: this session had reached this record. A pruned session's last line says so. */
export interface HeadClaim {
  session: string;
  head: Position;
  pruned?: true;
  /** The line before this one had no valid signature, so this one does not vouch for the lines before it. */
  disowns?: true;
}

export interface Head extends HeadClaim {
  key: string;
  signature: string;
}

/** Also covers the index line before it, so that no line can be dropped from the middle of the index. */
export function signedText({ session, head, pruned, disowns }: HeadClaim, prev: string): string {
  const parts = ['countersign ledger head', session, head.seq, head.hash, pruned === true, prev];
  return JSON.stringify(disowns ? [...parts, 'disowns'] : parts);
}

/** `line` may have any shape, as anyone may have written it. */
export function isSignedHead(line: Partial<Link & Head>, key: KeyObject): boolean {
  const { session, head, prev, signature } = line;
  if (session === undefined || !head || prev === undefined || typeof signature !== 'string') return false;
  return isSignedBy(key, signedText({ ...line, session, head }, prev), signature);
}
