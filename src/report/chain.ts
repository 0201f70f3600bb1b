import { counted, indent, printable } from '../core/text.js';
import type { Verdict } from '../core/verdict.js';
import type { ChainReport, ChainStatus } from '../effects/chains/check.js';
import type { CaseResult } from '../effects/chains/replay.js';
import { paint, paintOutcome } from './style.js';

export const CHAIN_TONES: Record<ChainStatus | CaseResult['status'], Verdict> = {
  pass: 'pass',
  held: 'pass',
  'not-replayed': 'incomplete',
  unwitnessed: 'incomplete',
  denied: 'fail',
  regression: 'fail',
  lost: 'fail',
  invalid: 'suspect',
};

export function renderChainReport({ status, exitCode, chains, cases }: ChainReport): string {
  const entry = (label: keyof typeof CHAIN_TONES, name: string, details: string[]): string[] => [
    `${paintOutcome(CHAIN_TONES[label], label.padEnd(13))}${printable(name)}`,
    ...details.map((detail) => paint('dim', indent(detail, ' '.repeat(13)))),
  ];
  const checked = [
    chains.length > 0 && counted(chains.length, 'chain'),
    cases.length > 0 && counted(cases.length, 'golden case'),
  ];
  return [
    ...chains.flatMap((chain) => entry(chain.status, chain.file, [chain.reason])),
    ...cases.flatMap((one) =>
      entry(one.status, `case ${one.id}${one.by.length > 0 ? ` (${one.by.join(', ')})` : ''}`, one.reasons),
    ),
    `${paintOutcome(CHAIN_TONES[status], status.toUpperCase())}  ${checked.filter(Boolean).join(', ')}; exit ${exitCode}.`,
  ].join('\n');
}
