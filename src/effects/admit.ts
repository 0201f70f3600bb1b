import { redeem } from '../approvals/grants.js';
import { isCountersignError } from '../core/errors.js';
import { listed } from '../core/text.js';
import type { ChosenEffect, State } from './effect.js';
import { recordStage } from './evidence.js';
import { gate } from './gate.js';
import type { Commit } from './journal.js';
import { approverOf, hasExpired, summaryOf, type Manifest, type SealedManifest } from './manifest.js';
import { observe } from './observe.js';
import { effectOf, recordable, within, type Office } from './office.js';
import { intentOf, type Intent, type Proposal } from './proposal.js';
import { EFFECT_RULES as RULES, refusal, type Refusal } from './rules.js';

export type Admission =
  | { refused: Refusal }
  /** The idempotency key has a commit that did, or may yet do, this very effect. */
  | { earlier: Commit }
  /** The grant is spent, and the caller alone may act. */
  | { begun: Commit; effect: ChosenEffect };

/** Everything that stands between a proposal and its executor, in order. */
export async function admit(
  office: Office,
  sealed: SealedManifest,
  proposed: Intent,
  actor: string,
): Promise<Admission> {
  const { manifest } = sealed;
  const approver = approverOf(sealed, office.approvers);
  if (!approver) return { refused: untrusted(office, sealed) };
  const commits = await office.journal.commits(manifest.idempotencyKey);
  const refused = gate(intentOf(manifest.proposal), proposed, office.allow) ?? keyConflict(manifest, commits);
  if (refused) return { refused };
  const earlier = await standingCommit(office, manifest, commits);
  if (earlier) return { earlier };

  const effect = effectOf(office, manifest);
  if (!effect)
    return {
      refused: refusal(
        RULES.noEvidence,
        `The seal is for the executor ${manifest.adapter}, which is not set up here for this effect.`,
      ),
    };
  effect.ready?.();
  const lapse =
    (await office.journal.voided(manifest.id)) ?? (await stateChange(office, effect, manifest)) ?? expiry(manifest);
  const commit = newCommit(office, effect, { ...summaryOf(sealed), approver: approver.name, actor });
  if (!lapse && (await office.journal.begin(commit, commits))) return spendGrant(office, manifest, commit, effect);
  // Another process got in first, and a change of state may be its doing.
  const wasOvertaken = !lapse || (await office.journal.commits(manifest.idempotencyKey)).length > commits.length;
  if (wasOvertaken) return admit(office, sealed, proposed, actor);
  if (lapse.outcome === 'deny') await office.journal.makeVoid(manifest, lapse);
  return { refused: lapse };
}

export function untrusted({ approvers }: Office, { seal }: SealedManifest): Refusal {
  return approvers.length === 0
    ? refusal(RULES.noEvidence, 'No approver is trusted. Add one to effects.approvers, and run `countersign trust`.')
    : refusal(
        RULES.untrusted,
        `No trusted approver signed this manifest as it stands (the seal names key ${seal.key_id}).`,
      );
}

export function keyConflict(manifest: Manifest, [first]: readonly Commit[]): Refusal | undefined {
  if (!first) return undefined;
  if (first.manifest.adapter === manifest.adapter && first.intent.terms === intentOf(manifest.proposal).terms)
    return undefined;
  const reason = `The idempotency key "${manifest.idempotencyKey}" was used for another effect, in manifest ${first.manifest.id}.`;
  return refusal(RULES.keyReused, reason);
}

/** Only a new seal can try again, and only once the witness shows that the last attempt came to nothing. */
async function standingCommit(
  office: Office,
  manifest: Manifest,
  commits: readonly Commit[],
): Promise<Commit | undefined> {
  const last = commits.at(-1);
  if (!last || commits.some((commit) => commit.manifest.id === manifest.id)) return last;
  const { status } = await observe(office, last);
  if (status === 'witnessed')
    await office.journal.makeVoid(manifest, refusal(RULES.used, `Manifest ${last.manifest.id} already did this.`));
  return status === 'not-done' ? undefined : last;
}

export function expiry(manifest: Manifest): Refusal | undefined {
  return hasExpired(manifest) ? refusal(RULES.expired, `The seal expired at ${manifest.expiresAt}.`) : undefined;
}

export function readState(office: Office, { witness }: ChosenEffect, proposal: Proposal): Promise<State> {
  return within(office.timeout * 1000, async () => (await witness?.state?.(proposal)) ?? {});
}

async function stateChange(
  office: Office,
  effect: ChosenEffect,
  { proposal, state }: Manifest,
): Promise<Refusal | undefined> {
  try {
    const now = await readState(office, effect, proposal);
    const changes = Object.keys({ ...state, ...now })
      .filter((name) => state[name] !== now[name])
      .map((name) => `${name} was ${state[name]} and is now ${now[name]}`);
    return changes.length > 0 ? refusal(RULES.stale, recordable(`Since the seal: ${listed(changes)}.`)) : undefined;
  } catch (error) {
    return isCountersignError(error) && error.code === 'refused'
      ? refusal(RULES.stale, `Since the seal: ${recordable(error)}`)
      : refusal(RULES.noEvidence, `The outside system could not be read: ${recordable(error)}`);
  }
}

/** An MCP call may wait this long at the host's own prompt, and then in its server. */
const EXTERNAL_SECONDS = 600;

function newCommit(
  office: Office,
  effect: ChosenEffect,
  fields: Omit<Commit, 'external' | 'startedAt' | 'deadline'>,
): Commit {
  const now = Date.now();
  const external = effect.execute === undefined;
  const deadline = new Date(now + (external ? EXTERNAL_SECONDS : office.timeout) * 1000);
  return { ...fields, external, startedAt: new Date(now).toISOString(), deadline: deadline.toISOString() };
}

/** A revocation takes the same grant, so exactly one of the two wins. */
async function spendGrant(
  office: Office,
  manifest: Manifest,
  commit: Commit,
  effect: ChosenEffect,
): Promise<Admission> {
  if ('grant' in (await redeem(office.store, commit.seal.manifest_hash))) {
    recordStage(office, 'committing', manifest, commit.actor);
    return { begun: commit, effect };
  }
  const why = (await office.journal.voided(manifest.id)) ?? expiry(manifest);
  return { refused: why ?? refusal(RULES.used, `Manifest ${manifest.id} has no grant left.`) };
}
