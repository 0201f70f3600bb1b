import type { EffectEvent, EffectStatus } from '../core/event.js';
import { indent, printable } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';
import { alphabetsIn, spelledOut } from '../effects/disguise.js';
import type { Outcome } from '../effects/evidence.js';
import type { Manifest } from '../effects/manifest.js';
import { intentOf, summarise } from '../effects/proposal.js';
import { paint, paintOutcome } from './style.js';
import { localTime } from './time.js';

export const EFFECT_VERDICTS: Record<EffectStatus, Verdict> = {
  witnessed: 'pass',
  denied: 'fail',
  mismatched: 'fail',
  'not-done': 'fail',
  unknown: 'incomplete',
  pending: 'incomplete',
  unwitnessed: 'incomplete',
};

export const EFFECT_TONES: Record<EffectEvent['stage'], Verdict | 'note'> = {
  ...EFFECT_VERDICTS,
  prepared: 'note',
  sealed: 'note',
  revoked: 'note',
  committing: 'incomplete',
};

/** All that a seal covers, with nothing cut short. */
export function renderManifest(manifest: Manifest): string {
  const { id, proposal, adapter, state, idempotencyKey, actor, note, expiresAt } = manifest;
  const { type: _, extra = {}, ...terms } = proposal;
  const alphabets = alphabetsIn(intentOf(proposal).target);
  const rows: [string, unknown][] = [
    ...Object.entries(terms),
    ...Object.entries(extra ?? {}).map(([name, value]): [string, unknown] => [`extra.${name}`, value]),
    // A name can be copied whole in another alphabet's letters.
    ...(alphabets.some((name) => name !== 'Latin') ? [['Written in', alphabets.join(', ')] as [string, unknown]] : []),
    ['Executor', adapter.startsWith('payment.simulator') ? `${adapter} (a simulator: no real money moves)` : adapter],
    ...Object.entries(state).map(([name, value]): [string, unknown] => [`Now: ${name}`, value]),
    ['Asked by', actor],
    ['Key', idempotencyKey],
    ['Expires', localTime(expiresAt)],
    ...(note === undefined ? [] : [['Note', note] as [string, unknown]]),
  ];
  const width = Math.min(24, Math.max(...rows.map(([name]) => name.length)));
  const lines = rows.map(([name, value]) => {
    const text = spelledOut(printable(Array.isArray(value) ? value.join('\n') : String(value)));
    // The bar keeps a line of an agent's text from passing for a row of ours.
    const shown = text.replaceAll('\n', `\n${' '.repeat(width + 2)} │ `);
    return `  ${paint('dim', name.replaceAll('\n', ' ').padEnd(width))} │ ${shown}`;
  });
  return [`${paint('bold', summarise(intentOf(proposal)))}  ${paint('dim', `manifest ${id}`)}`, ...lines].join('\n');
}

export function renderOutcome({ status, summary, reason, rule, executed, manifest }: Outcome): string {
  const wasRefused = status === 'denied' || status === 'unknown';
  const advice = [
    wasRefused && 'Nothing was done.',
    (status === 'pending' || status === 'unwitnessed') && `To look again: countersign effect witness ${manifest}`,
    status === 'not-done' && 'To try again, prepare it with the same key, and have it sealed again.',
    status === 'witnessed' && !executed && 'It was committed earlier, and was not repeated.',
  ].filter(Boolean);
  const details = [`${reason}${rule ? ` [${rule}]` : ''}`, ...advice].join('\n');
  return `${paintOutcome(EFFECT_VERDICTS[status], status.toUpperCase())}  ${printable(summary)}\n${printable(indent(details))}`;
}

export function renderEffectList(effects: readonly (EffectEvent & { at: string })[]): string {
  if (effects.length === 0) return 'No effect has been prepared in this project.';
  const line = ({ manifest = '', at, stage, summary }: (typeof effects)[number]): string =>
    `${printable(manifest)}  ${paint('dim', localTime(at))}  ${paintOutcome(EFFECT_TONES[stage], stage.padEnd(11))}  ${printable(summary)}`;
  return effects.map(line).join('\n');
}
