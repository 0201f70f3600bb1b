import { randomUUID, type KeyObject } from 'node:crypto';
import { fileGrantStore } from '../approvals/file-grants.js';
import type { GrantStore } from '../approvals/grants.js';
import { CountersignError, isCountersignError } from '../core/errors.js';
import { findProject } from '../platform/project.js';
import { admit, expiry, keyConflict, readState, untrusted } from './admit.js';
import type { AnyEffect, ChosenEffect } from './effect.js';
import { concludeCommit, concludeRefusal, recordStage, type Outcome } from './evidence.js';
import { offList, type Allowlists } from './gate.js';
import { Journal, type Commit } from './journal.js';
import type { Approver } from './keys.js';
import {
  approverOf,
  grantOf,
  parseManifest,
  parseSealed,
  withId,
  Label,
  type Manifest,
  type SealedManifest,
} from './manifest.js';
import { observe, type Report } from './observe.js';
import { effectOf, effectsFor, recordable, within, type Office } from './office.js';
import { intentOf, parseProposal, type CustomProposal, type Proposal } from './proposal.js';
import { EFFECT_RULES as RULES, refusal, type Refusal } from './rules.js';
import { shaped } from './shape.js';

export interface DeskOptions {
  effects: readonly AnyEffect[];
  /** The people whose seals count. */
  approvers: readonly Approver[];
  /** Globs of allowed targets, by type of effect. Email, deletion and release need one. */
  allow?: Allowlists;
  /** The state folder, unless given. */
  store?: GrantStore;
  /** Any folder of the project whose ledger gets the record. The current one, unless given. */
  cwd?: string;
  /** Signs the chains. This machine's ledger key, unless given. */
  signingKey?: KeyObject;
  /** Seconds for which a manifest and its seal stay good. An hour, unless given. */
  expiresAfter?: number;
  /** Seconds that a commit may take. Two minutes, unless given. */
  timeout?: number;
}

export interface PrepareOptions {
  /** Names the deed, such as an invoice number: whatever is sealed, one key has one effect. Random, unless given. */
  idempotencyKey?: string;
  actor?: string;
  /** Shown to the person who seals it. */
  note?: string;
  /** The start of an adapter's name, where several can carry the proposal out. */
  via?: string;
}

/** The agent's side of sealed effects. It holds no key that can approve anything. */
export interface Desk {
  /** Reads the outside system and writes the manifest for a person to seal. Nothing is done. */
  prepare<P extends CustomProposal>(proposal: Proposal | P, options?: PrepareOptions): Promise<Manifest>;
  manifest(id: string): Promise<Manifest>;
  /** Takes in a person's seal, which becomes a grant for one attempt. */
  accept(sealed: SealedManifest): Promise<void>;
  /** Holds the proposal to the seal, carries it out at most once, and asks the witness. It is always safe to repeat. */
  commit<P extends CustomProposal>(id: string, proposal: Proposal | P, options?: { actor?: string }): Promise<Outcome>;
  /** Asks the witness again, after a crash or a timeout. It never acts. */
  witness(id: string): Promise<Outcome>;
  /** `stopped` is false where the commit had already begun. */
  revoke(id: string, by: string): Promise<{ stopped: boolean }>;
  close(): Promise<void>;
}

const DEFAULT_ACTOR = 'agent';

export function openDesk(options: DeskOptions): Desk {
  const office = openOffice(options);
  return {
    prepare: async (proposal, how) => prepare(office, parseProposal(proposal), how),
    manifest: (id) => findManifest(office, id),
    accept: async (sealed) => accept(office, parseSealed(sealed)),
    commit: async (id, proposal, { actor = DEFAULT_ACTOR } = {}) =>
      commit(office, id, parseProposal(proposal), shaped(Label, actor, 'The actor')),
    witness: (id) => witness(office, id),
    revoke: (id, by) => revoke(office, id, by),
    close: async () => office.store.close?.(),
  };
}

export function openOffice(options: DeskOptions): Office {
  const {
    effects,
    approvers,
    signingKey,
    allow = {},
    store = fileGrantStore(),
    expiresAfter = 3600,
    timeout = 120,
  } = options;
  const project = findProject(options.cwd ?? process.cwd());
  return { effects, approvers, allow, store, journal: new Journal(store), project, signingKey, expiresAfter, timeout };
}

async function commit(office: Office, id: string, proposal: Proposal, actor: string): Promise<Outcome> {
  const proposed = intentOf(proposal);
  const sealed = await office.journal.sealed(id);
  const refuse = (why: Refusal): Outcome => concludeRefusal(office, { proposed, sealed, actor }, why);
  if (!sealed)
    return refuse(
      refusal(RULES.noEvidence, `No person has sealed a manifest ${recordable(id)}, or it expired long ago.`),
    );
  refuseExternal(office, sealed.manifest);
  const admission = await admit(office, sealed, proposed, actor);
  if ('refused' in admission) return refuse(admission.refused);
  if ('earlier' in admission)
    return concludeCommit(office, admission.earlier, await observe(office, admission.earlier), false);
  const { begun, effect } = admission;
  const report = await execute(effect, sealed.manifest, begun);
  try {
    return concludeCommit(office, begun, await observe(office, begun, report), true);
  } catch (error) {
    const cure = `The effect may have happened. To find out: countersign effect witness ${id}`;
    throw new CountersignError('state', `The commit could not be recorded. ${recordable(error)} ${cure}`);
  }
}

async function execute(effect: ChosenEffect, manifest: Manifest, { deadline }: Commit): Promise<Report> {
  // A copy, so that no executor can change what its witness is asked about.
  const { proposal, idempotencyKey: key, state } = structuredClone(manifest);
  try {
    await within(Date.parse(deadline) - Date.now(), async (signal) =>
      effect.execute?.(proposal, { key, state, signal }),
    );
    return { succeeded: true };
  } catch (error) {
    return { error: recordable(error) };
  }
}

function refuseExternal(office: Office, manifest: Manifest): void {
  const effect = effectOf(office, manifest);
  if (effect && !effect.execute)
    throw new CountersignError(
      'usage',
      `Manifest ${manifest.id} is carried out by ${effect.adapter}. Call that tool instead.`,
    );
}

export async function prepare(office: Office, proposal: Proposal, options: PrepareOptions = {}): Promise<Manifest> {
  const { idempotencyKey = randomUUID(), actor = DEFAULT_ACTOR, note, via } = options;
  throwIfRefused(offList(intentOf(proposal), office.allow));
  const effect = chooseEffect(office, proposal, via);
  const state = await readState(office, effect, proposal).catch((error: unknown) => {
    throw new CountersignError(
      isCountersignError(error) ? error.code : 'state',
      `Cannot prepare the effect: ${recordable(error)}`,
    );
  });
  const now = Date.now();
  const times = {
    preparedAt: new Date(now).toISOString(),
    expiresAt: new Date(now + office.expiresAfter * 1000).toISOString(),
  };
  const manifest = parseManifest(
    withId({
      version: 1,
      proposal,
      adapter: effect.adapter,
      state,
      idempotencyKey,
      actor,
      note,
      ...times,
      nonce: randomUUID(),
    }),
  );
  throwIfRefused(keyConflict(manifest, await office.journal.commits(idempotencyKey)));
  await office.journal.prune();
  await office.journal.addManifest(manifest);
  recordStage(office, 'prepared', manifest, actor);
  return manifest;
}

function chooseEffect({ effects }: Office, proposal: Proposal, via: string = ''): ChosenEffect {
  const able = effectsFor(effects, proposal);
  const chosen = able.find(({ adapter }) => adapter === via) ?? able.find(({ adapter }) => adapter.startsWith(via));
  if (chosen) return chosen;
  if (proposal.extra && effectsFor(effects, { ...proposal, extra: undefined } as Proposal).length > able.length)
    throw new CountersignError('usage', `The executor of this ${proposal.type} would ignore "extra". Leave that out.`);
  const cure =
    able.length > 0
      ? `These can: ${able.map(({ adapter }) => adapter).join(', ')}.`
      : 'Set one up under [effects] in the policy and run `countersign trust`, or pass one to openDesk.';
  throw new CountersignError('usage', `No executor${via && ` "${via}"`} can carry out this ${proposal.type}. ${cure}`);
}

async function accept(office: Office, sealed: SealedManifest): Promise<void> {
  const { manifest } = sealed;
  const approver = approverOf(sealed, office.approvers);
  if (!approver) return throwIfRefused(untrusted(office, sealed));
  throwIfRefused(await office.journal.voided(manifest.id));
  if (await hasBegun(office, manifest))
    throwIfRefused(refusal(RULES.used, `Manifest ${manifest.id} has been committed.`));
  throwIfRefused(expiry(manifest));
  // Recorded first, so that no grant can exist that the ledger does not show.
  recordStage(office, 'sealed', manifest, approver.name);
  await office.journal.addManifest(manifest);
  // The grant comes before the seal, so that whoever finds the seal can spend it.
  await office.store.put(grantOf(sealed, approver.name));
  await office.journal.addSealed(sealed);
}

export async function witness(office: Office, id: string, report?: Report): Promise<Outcome> {
  const manifest = await findManifest(office, id);
  const commits = await office.journal.commits(manifest.idempotencyKey);
  throwIfRefused(keyConflict(manifest, commits));
  const last = commits.at(-1);
  if (!last) throw new CountersignError('usage', `Manifest ${id} has not been committed, so nothing was done.`);
  return concludeCommit(office, last, await observe(office, last, report), false);
}

async function revoke(office: Office, id: string, by: string): Promise<{ stopped: boolean }> {
  const manifest = await findManifest(office, id);
  const tookGrant = await office.journal.makeVoid(manifest, refusal(RULES.revoked, `${by} revoked manifest ${id}.`));
  const stopped = tookGrant || !(await hasBegun(office, manifest));
  if (stopped) recordStage(office, 'revoked', manifest, by);
  return { stopped };
}

async function hasBegun({ journal }: Office, { id, idempotencyKey }: Manifest): Promise<boolean> {
  return (await journal.commits(idempotencyKey)).some(({ manifest }) => manifest.id === id);
}

async function findManifest({ journal }: Office, id: string): Promise<Manifest> {
  const manifest = await journal.manifest(id);
  if (manifest) return manifest;
  throw new CountersignError('usage', `There is no manifest ${id}. \`countersign effect list\` shows this project's.`);
}

function throwIfRefused(why: Refusal | undefined): void {
  if (why) throw new CountersignError('refused', `${why.reason} [${why.rule}]`);
}
