import { sha256 } from '../core/digest.js';

/** The mark by which a mailbox's witness finds the message of one idempotency key. */
export function messageIdOf(key: string): string {
  return `<${sha256(key).slice(0, 40)}@countersign.invalid>`;
}
