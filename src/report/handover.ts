import { oneLine, printable } from '../core/text.js';
import { preflightRows, type Preflight } from '../session/handover/preflight.js';
import type { LeaseView } from '../session/leases/store.js';
import { paint } from './style.js';
import { localTime } from './time.js';

const LABEL_WIDTH = 14;
const LINE_LIMIT = 400;

export function renderPreflight(report: Preflight): string {
  return preflightRows(report)
    .map(([label, value]) => row(label, value))
    .join('\n');
}

function row(label: string, value: string): string {
  return paint('bold', label.padEnd(LABEL_WIDTH)) + printable(oneLine(value, LINE_LIMIT));
}

export function renderLeases(leases: readonly LeaseView[]): string {
  if (leases.length === 0) return 'No lease is open.';
  const rendered = leases.map(({ id, status, goal, allowedPaths, forbid, expiresAt }) => [
    `${paint('bold', id)}  ${status}${status === 'open' ? ` until ${localTime(expiresAt)}` : ''}`,
    row('  Goal', goal),
    row('  Paths', allowedPaths.join(', ')),
    ...forbid.map(({ kind, text }) => row('  Forbids', `${text} (${kind})`)),
  ]);
  return rendered.map((lines) => lines.join('\n')).join('\n\n');
}
