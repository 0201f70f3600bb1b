import type { GrantStore } from '../approvals/grants.js';
import type { EffectStatus } from '../core/event.js';
import { manifestHash, type Manifest, type SealedManifest, type SealSummary } from './manifest.js';
import type { Refusal } from './rules.js';

/** Written before anything is done, so that whoever comes after a crash knows to look and not to act. It is kept for good. */
export interface Commit extends SealSummary {
  approver: string;
  actor: string;
  startedAt: string;
  /** Until then the effect may still land, so that finding nothing proves nothing. */
  deadline: string;
  /** Another program carries it out, and is not told the idempotency key. */
  external: boolean;
}

/** What became of a commit, by the word of its witness. */
export interface Sighting {
  status: Exclude<EffectStatus, 'denied' | 'unknown'>;
  witness: string;
  detail: string;
}

/** How long after its expiry a manifest, which may hold a message's text, is kept for the witness. */
export const KEPT_DAYS = 30;
const DAY_MS = 86_400_000;

function keepUntil({ expiresAt }: Manifest): Date {
  return new Date(Date.parse(expiresAt) + KEPT_DAYS * DAY_MS);
}

/** What replicas must agree on about effects, as facts that are each written once in the grant store. */
export class Journal {
  readonly #store: GrantStore;

  constructor(store: GrantStore) {
    this.#store = store;
  }

  manifest(id: string): Promise<Manifest | undefined> {
    return this.#store.read(`manifest ${id}`);
  }

  async addManifest(manifest: Manifest): Promise<void> {
    await this.#store.writeOnce(`manifest ${manifest.id}`, manifest, keepUntil(manifest));
  }

  sealed(id: string): Promise<SealedManifest | undefined> {
    return this.#store.read(`seal ${id}`);
  }

  addSealed(sealed: SealedManifest): Promise<boolean> {
    return this.#store.writeOnce(`seal ${sealed.manifest.id}`, sealed, keepUntil(sealed.manifest));
  }

  /** Drops old manifests, and the grants that expired unused. What keeps an effect from happening twice stays. */
  async prune(): Promise<void> {
    await this.#store.prune();
    for (const { channel, digest, expiresAt } of await this.#store.list())
      if (channel === 'seal' && Date.now() - Date.parse(expiresAt) > DAY_MS) await this.#store.take(digest);
  }

  /** Why the manifest can never be used. It outlasts the grant, so that a saved seal cannot be handed in again. */
  voided(id: string): Promise<Refusal | undefined> {
    return this.#store.read(`void ${id}`);
  }

  /** True if that took a grant away. Otherwise there was none, or a commit took it first. */
  async makeVoid(manifest: Manifest, why: Refusal): Promise<boolean> {
    await this.#store.writeOnce(`void ${manifest.id}`, why);
    return (await this.#store.take(manifestHash(manifest))) !== undefined;
  }

  /** Every commit under an idempotency key, oldest first. */
  async commits(key: string): Promise<Commit[]> {
    const commits: Commit[] = [];
    for (;;) {
      const next = await this.#store.read<Commit>(`commit ${commits.length} ${key}`);
      if (!next) return commits;
      commits.push(next);
    }
  }

  /** Of all who have seen the same `earlier` commits, one gets true, and only that one may act. */
  begin(commit: Commit, earlier: readonly Commit[]): Promise<boolean> {
    return this.#store.writeOnce(`commit ${earlier.length} ${commit.manifest.idempotencyKey}`, commit);
  }

  /** Whether the executor ever said that it succeeded. Then finding nothing is a mismatch, and no leave to try again. */
  async wasReportedDone(id: string): Promise<boolean> {
    return (await this.#store.read(`reported ${id}`)) !== undefined;
  }

  addReportedDone(id: string): Promise<boolean> {
    return this.#store.writeOnce(`reported ${id}`, {});
  }

  /** Kept, because the world moves on: a later release does not undo the witnessing of this one. */
  witnessed(key: string): Promise<Sighting | undefined> {
    return this.#store.read(`done ${key}`);
  }

  addWitnessed(key: string, sighting: Sighting): Promise<boolean> {
    return this.#store.writeOnce(`done ${key}`, sighting);
  }
}
