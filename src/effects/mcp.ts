import { isObject } from '../audit/trace/json.js';
import { digest } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { listed } from '../core/text.js';
import type { McpMapping } from '../policy/effects-schema.js';
import { admit } from './admit.js';
import { mcpAdapter } from './configure.js';
import { prepare } from './desk.js';
import { concludeCommit, concludeRefusal, recordStage, type Outcome } from './evidence.js';
import { offList } from './gate.js';
import type { Commit } from './journal.js';
import { hasExpired, type Manifest, type SealedManifest } from './manifest.js';
import { observe } from './observe.js';
import type { Office } from './office.js';
import { intentOf, parseProposal, type Intent, type Proposal } from './proposal.js';
import { EFFECT_RULES as RULES, refusal, type Refusal } from './rules.js';

export type Hold =
  /** The grant is spent, and the MCP server may now act. */
  | { begun: Commit }
  /** `toSeal` is this very call, prepared for a person who may want it after all. */
  | { refused: Outcome; toSeal?: Manifest };

/** The effect that a call would have. An argument that the mapping does not account for could change it, so it throws. */
export function proposalFrom(mapping: McpMapping, input: unknown): Proposal {
  const given = isObject(input) ? input : {};
  const known = [...Object.values(mapping.arguments), ...mapping.also_sealed, ...mapping.ignored];
  const unknown = Object.keys(given).filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    const cure = 'Leave it out, or have a person add it to the mapping';
    throw new CountersignError('bad-input', `No seal can cover the argument ${listed(unknown)}. ${cure}.`);
  }
  const isGiven = (name: string): boolean => Object.hasOwn(given, name);
  const fields = Object.entries(mapping.arguments)
    .filter(([, name]) => isGiven(name))
    .map(([field, name]) => [field, asField(field, given[name])]);
  const extra = mapping.also_sealed.filter(isGiven).map((name) => [name, JSON.stringify(given[name])]);
  return parseProposal({
    ...mapping.fixed,
    ...Object.fromEntries(fields),
    ...(extra.length > 0 && { extra: Object.fromEntries(extra) }),
    type: mapping.effect,
  });
}

/** Many tools take one recipient, file or id where the effect has a list. */
function asField(field: string, value: unknown): unknown {
  return ['to', 'paths', 'values'].includes(field) && !Array.isArray(value) ? [value] : value;
}

/** Holds an MCP call to the seal that a person gave for its tool. */
export async function holdToSeal(
  office: Office,
  mapping: McpMapping,
  proposal: Proposal,
  actor: string,
): Promise<Hold> {
  const proposed = intentOf(proposal);
  const sealed = nearest(await openSeals(office, mcpAdapter(mapping)), proposed);
  const admission = sealed ? await admit(office, sealed, proposed, actor) : { refused: unsealed(office, proposed) };
  if ('begun' in admission) {
    recordStage(office, 'committing', admission.begun.manifest, actor);
    // The host may never report the call's end, and then this is the chain that stays.
    concludeCommit(
      office,
      admission.begun,
      { status: 'pending', witness: 'none', detail: 'The call was let through.' },
      false,
    );
    return admission;
  }
  const why = 'refused' in admission ? admission.refused : await alreadyMade(office, admission.earlier);
  // Left open, a second seal for the same deed would meet every later call. The first one's grant is its own commit's to take.
  if (sealed && 'earlier' in admission && admission.earlier.manifest.id !== sealed.manifest.id)
    await office.journal.makeVoid(sealed.manifest, why);
  const refused = concludeRefusal(office, { proposed, sealed, actor }, why);
  return {
    refused,
    toSeal: offList(proposed, office.allow) ? undefined : await prepareCall(office, mapping, proposal, actor),
  };
}

async function openSeals({ store, journal }: Office, adapter: string): Promise<SealedManifest[]> {
  const grants = (await store.list())
    .filter(({ channel }) => channel === 'seal')
    .sort((a, b) => b.grantedAt.localeCompare(a.grantedAt));
  const seals = await Promise.all(grants.map(({ request }) => journal.sealed(request)));
  return seals.filter((sealed) => sealed?.manifest.adapter === adapter) as SealedManifest[];
}

/** The call names no seal. The one that it comes closest to gives the most useful refusal. */
function nearest(seals: SealedManifest[], proposed: Intent): SealedManifest | undefined {
  const sharing =
    (field: keyof Intent) =>
    ({ manifest }: SealedManifest) =>
      intentOf(manifest.proposal)[field] === proposed[field];
  const live = seals.filter(({ manifest }) => !hasExpired(manifest));
  return live.find(sharing('terms')) ?? seals.find(sharing('terms')) ?? live.find(sharing('target')) ?? live[0];
}

function unsealed({ allow }: Office, proposed: Intent): Refusal {
  return (
    offList(proposed, allow) ??
    refusal(RULES.noEvidence, 'No person has sealed this call, or their seal has been used.')
  );
}

async function alreadyMade(office: Office, earlier: Commit): Promise<Refusal> {
  const { status, detail } = await observe(office, earlier);
  return refusal(
    RULES.used,
    `This call was already let through under manifest ${earlier.manifest.id}, and is ${status}. ${detail}`,
  );
}

/** Identical calls are numbered, so that a person who is asked to seal a repeat is told that it is one. */
async function prepareCall(office: Office, mapping: McpMapping, proposal: Proposal, actor: string): Promise<Manifest> {
  const via = mcpAdapter(mapping);
  let note: string | undefined;
  for (let count = 1; ; count++) {
    const idempotencyKey = `call-${digest([via, proposal]).slice(0, 24)}-${count}`;
    const earlier = (await office.journal.commits(idempotencyKey)).at(-1);
    if (!earlier) return prepare(office, proposal, { idempotencyKey, actor, via, note });
    note = `This repeats a call that was let through at ${earlier.startedAt}, under manifest ${earlier.manifest.id}.`;
  }
}
