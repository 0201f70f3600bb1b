import path from 'node:path';
import { isObject } from '../audit/trace/json.js';
import { digest } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { compareTimes, listed } from '../core/text.js';
import type { McpMapping } from '../policy/effects-schema.js';
import { admit } from './admit.js';
import { mcpAdapter } from './configure.js';
import { prepare } from './desk.js';
import { concludeCommit, concludeRefusal, type Outcome } from './evidence.js';
import { offList } from './gate.js';
import type { Commit, Sighting } from './journal.js';
import { hasExpired, type Manifest, type SealedManifest } from './manifest.js';
import { NO_WITNESS, observe } from './observe.js';
import type { Office } from './office.js';
import { intentOf, parseProposal, type Intent, type Proposal } from './proposal.js';
import { EFFECT_RULES as RULES, refusal, type Refusal } from './rules.js';

export type Hold =
  /** The grant is spent, and the MCP server may now act. */
  | { begun: Commit }
  /** `toSeal` is this very call, prepared for a person who may want it after all. */
  | { refused: Outcome; toSeal?: Manifest };

/** The effect that a call would have. An argument that the mapping does not account for could change it, so it throws. */
export function proposalFrom(mapping: McpMapping, input: unknown, root: string): Proposal {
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
    .map(([field, name]) => [field, asField(field, given[name], root)]);
  const extra = mapping.also_sealed.filter(isGiven).map((name) => [name, JSON.stringify(given[name], refuseRounded)]);
  return parseProposal({
    ...mapping.fixed,
    ...Object.fromEntries(fields),
    ...(extra.length > 0 && { extra: Object.fromEntries(extra) }),
    type: mapping.effect,
  });
}

/** Two account numbers past 2^53 are one number here, and may still be two to the server. */
function refuseRounded(_: string, value: unknown): unknown {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw new CountersignError('bad-input', 'No seal can cover a number past 2^53. Give it as a string.');
}

/** Many tools take one recipient, file or id where the effect has a list, and name a file by its whole path. */
function asField(field: string, value: unknown, root: string): unknown {
  if (!['to', 'paths', 'values'].includes(field)) return value;
  const items: unknown[] = Array.isArray(value) ? value : [value];
  // Cut and not resolved, so that a .. is still there to be refused.
  const fromRoot = (file: unknown): unknown =>
    typeof file === 'string' && file.startsWith(root + path.sep)
      ? file.slice(root.length + 1).replaceAll(path.sep, '/')
      : file;
  return field === 'paths' ? items.map(fromRoot) : items;
}

/** Holds an MCP call to the seal that a person gave for its tool. */
export async function holdToSeal(
  office: Office,
  mapping: McpMapping,
  proposal: Proposal,
  actor: string,
): Promise<Hold> {
  const proposed = intentOf(proposal);
  const via = mcpAdapter(mapping, office.project.root);
  const sealed = nearest(await openSeals(office, via), proposed);
  const admission = sealed ? await admit(office, sealed, proposed, actor) : { refused: unsealed(office, proposed) };
  if ('begun' in admission) {
    // The host may never report the call's end, and then this is the chain that stays.
    concludeCommit(
      office,
      admission.begun,
      { status: 'pending', witness: NO_WITNESS, detail: 'The call was let through.' },
      false,
    );
    return admission;
  }
  const next = await nextKey(office, via, proposal);
  const why = 'refused' in admission ? admission.refused : await repeated(office, admission.earlier, sealed);
  const refused = concludeRefusal(
    office,
    { proposed, sealed, actor },
    next.unsettled && !sealed ? next.unsettled : why,
  );
  if (next.unsettled || offList(proposed, office.allow)) return { refused };
  try {
    return { refused, toSeal: await prepare(office, proposal, { ...next, actor, via }) };
  } catch (error) {
    // That the call could never be sealed must not hide which rule it broke.
    if (sealed) return { refused };
    throw error;
  }
}

async function openSeals({ store, journal }: Office, adapter: string): Promise<SealedManifest[]> {
  const grants = (await store.list()).filter(({ channel }) => channel === 'seal');
  const newestFirst = grants.sort((a, b) => compareTimes(b.grantedAt, a.grantedAt));
  const seals = await Promise.all(newestFirst.map(({ request }) => journal.sealed(request)));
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

async function repeated(office: Office, earlier: Commit, sealed: SealedManifest | undefined): Promise<Refusal> {
  const why = alreadyMade(earlier, await observe(office, earlier));
  // Left open, a second seal for the same deed would meet every later call. The first one's grant is its own commit's to take.
  if (sealed && sealed.manifest.id !== earlier.manifest.id) await office.journal.makeVoid(sealed.manifest, why);
  return why;
}

function alreadyMade({ manifest, deadline }: Commit, { status, detail }: Sighting): Refusal {
  const wait = status === 'pending' ? ` It may still land until ${deadline}.` : '';
  return refusal(
    RULES.used,
    `This call was let through under manifest ${manifest.id}, and is ${status}. ${detail}${wait}`,
  );
}

/**
 * A call has no idempotency key, so identical ones are numbered. A number is kept for a retry once the witness shows that
 * nothing happened, and nothing is offered for sealing while the witness has yet to tell.
 */
async function nextKey(
  office: Office,
  adapter: string,
  proposal: Proposal,
): Promise<{ idempotencyKey: string; note?: string; unsettled?: Refusal }> {
  const stem = `call-${digest([adapter, proposal]).slice(0, 24)}`;
  let number = 1;
  let last: Commit | undefined;
  for (; ; number++) {
    const commits = await office.journal.commits(`${stem}-${number}`);
    if (commits.length === 0) break;
    last = commits.at(-1);
  }
  const fresh = `${stem}-${number}`;
  if (!last) return { idempotencyKey: fresh };
  const sighting = await observe(office, last);
  const { status } = sighting;
  const isOpen = status === 'pending' || (status === 'unwitnessed' && sighting.witness !== NO_WITNESS);
  return {
    idempotencyKey: status === 'not-done' ? last.manifest.idempotencyKey : fresh,
    note: `This repeats a call that was let through at ${last.startedAt} under manifest ${last.manifest.id}, and is ${status}.`,
    unsettled: isOpen ? alreadyMade(last, sighting) : undefined,
  };
}
