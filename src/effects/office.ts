import type { KeyObject } from 'node:crypto';
import type { GrantStore } from '../approvals/grants.js';
import { messageOf } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import type { Project } from '../platform/project.js';
import { maskSecrets } from '../secrets/mask.js';
import type { AnyEffect, ChosenEffect } from './effect.js';
import type { Allowlists } from './gate.js';
import type { Journal } from './journal.js';
import type { Approver } from './keys.js';
import type { Manifest } from './manifest.js';
import type { Proposal } from './proposal.js';

/** Everything that the steps of an effect work with. */
export interface Office {
  effects: readonly AnyEffect[];
  approvers: readonly Approver[];
  allow: Allowlists;
  store: GrantStore;
  journal: Journal;
  project: Project;
  signingKey: KeyObject | undefined;
  /** In seconds. */
  expiresAfter: number;
  timeout: number;
}

export function effectsFor(effects: readonly AnyEffect[], proposal: Proposal): ChosenEffect[] {
  return (effects as ChosenEffect[]).filter(
    (effect) => effect.type === proposal.type && (effect.handles?.(proposal) ?? true),
  );
}

/** An agent can write a manifest by hand, so the executor that it names must also be one for its proposal. */
export function effectOf({ effects }: Office, { adapter, proposal }: Manifest): ChosenEffect | undefined {
  return effectsFor(effects, proposal).find((effect) => effect.adapter === adapter);
}

/** Stops waiting for `work` when the time is up, whether or not it heeds the signal. */
export async function within<T>(milliseconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const late = new Error(`no answer in ${Math.max(0, Math.round(milliseconds / 1000))} s`);
  if (milliseconds <= 0) throw late;
  const timer = setTimeout(() => controller.abort(late), milliseconds);
  const timeUp = new Promise<never>((_, reject) => controller.signal.addEventListener('abort', () => reject(late)));
  try {
    return await Promise.race([timeUp, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
  }
}

/** Words from an outside system, fit for a ledger or a chain: short, and without secrets or URLs. */
export function recordable(said: unknown): string {
  const start = messageOf(said).slice(0, 4000);
  return oneLine(
    maskSecrets(start.replace(/\b[a-z][a-z\d+]{0,20}:\/\/\S+/gi, '[URL]')).replace(/\p{Cs}/gu, '\ufffd'),
    400,
  );
}
