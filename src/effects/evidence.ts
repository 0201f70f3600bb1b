import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { EffectEvent, EffectStatus } from '../core/event.js';
import { TERMINAL_LEDGER } from '../ledger/layout.js';
import { readRecords } from '../ledger/read.js';
import { recordAndSign } from '../ledger/write.js';
import { writeAtomically } from '../platform/files.js';
import { ledgerKey } from '../platform/keys.js';
import { withLock } from '../platform/lock.js';
import type { Project } from '../platform/project.js';
import { maskSecrets } from '../secrets/mask.js';
import { buildChain, gateIds, withRegressionCase, type ChainParts } from './chains/build.js';
import { chainText, readChain, signChain, type SignedChain } from './chains/envelope.js';
import type { Fields } from './chains/schema.js';
import { GATE_VERSION } from './gate.js';
import type { Commit, Sighting } from './journal.js';
import { summaryOf, type Manifest, type SealedManifest, type SealSummary } from './manifest.js';
import type { Office } from './office.js';
import { intentOf, summarise, type Intent } from './proposal.js';
import type { Refusal } from './rules.js';

export interface Outcome {
  /** Only `witnessed` is a success. */
  status: EffectStatus;
  /** Whether this very call ran the executor. Of many racing calls, one does. */
  executed: boolean;
  /** The manifest's id. */
  manifest?: string;
  summary: string;
  /** The rule that refused it. */
  rule?: string;
  /** Why it was refused, or what the witness saw. */
  reason: string;
  evidence: SignedChain;
  /** Where the evidence is kept. */
  file: string;
}

function chainsFolder(project: Project): string {
  return path.join(project.state, 'chains');
}

export function recordStage(office: Office, stage: EffectEvent['stage'], { id, proposal }: Manifest, by: string): void {
  const summary = maskSecrets(summarise(intentOf(proposal)));
  recordAndSign(office.project, TERMINAL_LEDGER, { type: 'effect', stage, manifest: id, summary, by });
}

const BEFORE_THE_END: readonly EffectEvent['stage'][] = ['prepared', 'sealed', 'denied', 'unknown'];

/** For each manifest, the last thing that happened to it on this machine. */
export function latestEvents(project: Project): (EffectEvent & { at: string })[] {
  const latest = new Map<string, EffectEvent & { at: string }>();
  for (const record of readRecords(project, TERMINAL_LEDGER)) {
    if (record.type !== 'effect' || !record.manifest) continue;
    const earlier = latest.get(record.manifest);
    // A refused proposal must not hide that the sealed one was carried out, or revoked.
    if (record.rule && earlier && !BEFORE_THE_END.includes(earlier.stage)) continue;
    latest.set(record.manifest, record);
  }
  return [...latest.values()];
}

export interface RefusedProposal {
  proposed: Intent;
  sealed: SealedManifest | undefined;
  actor: string;
}

export function concludeRefusal(office: Office, { proposed, sealed, actor }: RefusedProposal, why: Refusal): Outcome {
  const { outcome, rule, reason } = why;
  const manifest = sealed?.manifest.id;
  const id = `${manifest ?? 'unsealed'}-${randomUUID().slice(0, 8)}`;
  const parts = {
    ...proposalParts(proposed, sealed && summaryOf(sealed), actor, new Date()),
    decision: { outcome, rule, reason, policy: GATE_VERSION },
  };
  const status = outcome === 'deny' ? 'denied' : 'unknown';
  return conclude(office, id, parts, { status, executed: false, manifest, summary: summarise(proposed), rule, reason });
}

const MATCHED = { witnessed: true, mismatched: false, 'not-done': false, pending: null, unwitnessed: null };

export function concludeCommit(office: Office, commit: Commit, sighting: Sighting, executed: boolean): Outcome {
  const { manifest, intent, seal, approver, actor, startedAt } = commit;
  const { status, witness, detail } = sighting;
  const parts: ChainParts = {
    ...proposalParts(intent, commit, actor, new Date(startedAt)),
    decision: { outcome: 'allow', reason: `Sealed by ${approver}.`, policy: GATE_VERSION },
    effect: {
      manifest_hash: seal.manifest_hash,
      effect_type: intent.effect_type,
      adapter_id: manifest.adapter,
      target_resource: intent.target,
    },
    witness: { matched_expected: MATCHED[status], adapter_id: witness, detail },
  };
  const reason = status === 'pending' ? `${detail} It may still land until ${commit.deadline}.` : detail;
  return conclude(office, manifest.id, parts, {
    status,
    executed,
    manifest: manifest.id,
    summary: summarise(intent),
    reason,
  });
}

function proposalParts(
  proposed: Intent,
  sealed: SealSummary | undefined,
  actor: string,
  at: Date,
): Omit<ChainParts, 'decision'> {
  const sealing = sealed && {
    idempotency_key: sealed.manifest.idempotencyKey,
    sealed: sealed.intent,
    seal: sealed.seal,
  };
  // The round trip drops the fields that are undefined.
  const payload = JSON.parse(JSON.stringify({ ...proposed, ...sealing })) as Fields;
  return { actor, at, action: `${proposed.effect_type}.propose`, payload };
}

function conclude(office: Office, id: string, parts: ChainParts, outcome: Omit<Outcome, 'evidence' | 'file'>): Outcome {
  const evidence = signChain(withRegressionCase(buildChain(gateIds(id), parts)), office.signingKey ?? ledgerKey());
  const file = path.join(chainsFolder(office.project), `${id}.json`);
  const { status: stage, manifest, summary, rule, reason } = outcome;
  withLock(`${chainsFolder(office.project)}.lock`, () => {
    // A slower process may bring an older look. It must not replace one that saw the effect.
    if (stage !== 'witnessed' && existsSync(file) && readChain(file).chain.witness?.matched_expected) return;
    writeAtomically(file, chainText(evidence));
    const event = {
      stage,
      manifest,
      summary: maskSecrets(summary),
      by: parts.actor,
      rule,
      reason: maskSecrets(reason),
      chain: id,
    };
    recordAndSign(office.project, TERMINAL_LEDGER, { type: 'effect', ...event });
  });
  return { ...outcome, evidence, file };
}
