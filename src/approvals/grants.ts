import type { Answerer } from '../core/event.js';

/** A yes to one digest. */
export interface Grant extends Answerer {
  /** The request that it answers. */
  request: string;
  digest: string;
  grantedAt: string;
  expiresAt: string;
}

/** Where grants wait to be used. There is at most one for a digest. */
export interface GrantStore {
  put(grant: Grant): Promise<void>;
  /** Looks without using. */
  peek(digest: string): Promise<Grant | undefined>;
  /** Removes and returns the grant. However many callers race, only one gets it. */
  take(digest: string): Promise<Grant | undefined>;
  /** The grants that have not been taken, expired ones included. */
  list(): Promise<Grant[]>;
  /**
   * Stores a fact, such as a revocation or the start of a commit, unless the name already has one.
   * However many callers race, only one gets true, and by then the fact would survive a crash.
   * It is kept for good, unless `keepUntil` is given.
   */
  writeOnce(name: string, fact: object, keepUntil?: Date): Promise<boolean>;
  read<Fact extends object>(name: string): Promise<Fact | undefined>;
  /** Deletes the facts whose time is up. */
  prune(): Promise<void>;
  close?(): Promise<void>;
}

export type Redemption = { grant: Grant } | { refused: 'none' | 'expired' };

/** Uses up the grant for `digest`, if there is one that is still good. */
export async function redeem(store: GrantStore, digest: string, now: Date = new Date()): Promise<Redemption> {
  const grant = await store.take(digest);
  if (!grant) return { refused: 'none' };
  return now.getTime() <= Date.parse(grant.expiresAt) ? { grant } : { refused: 'expired' };
}
