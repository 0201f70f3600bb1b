import type { AuditFinding, SessionAudit } from '../audit/audit.js';
import { counted, oneLine, printable } from '../core/text.js';
import { maskSecrets } from '../secrets/mask.js';
import { totalEvents, type AuditReport } from './audit.js';
import { renderByRule, shortPath } from './by-rule.js';
import { paintOutcome } from './style.js';

const MAX_SESSIONS = 20;
const MAX_COMMAND_LENGTH = 200;

/** Findings by rule, then the sessions, and the verdict last. */
export function auditText(report: AuditReport): string {
  const findings = report.sessions.flatMap((session) => session.findings);
  return [
    ...renderByRule(findings, report.rules, commandsOf),
    sessionList(report.sessions),
    summary(report, findings.length),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function commandsOf({ evidence, expected }: AuditFinding): string[] {
  if (!evidence) return [];
  const found = shown(evidence);
  if (!expected) return [found];
  if (shown(expected) === found) return [found, '(the change is in a part that is not shown here)'];
  return [`expected: ${shown(expected)}`, `found:    ${found}`];
}

/** Masked before it is cut, because half a secret may no longer look like one. */
function shown(command: string): string {
  return oneLine(maskSecrets(command), MAX_COMMAND_LENGTH);
}

/** Of many sessions, only those that did not pass or are open, in that order. */
function sessionList(sessions: readonly SessionAudit[]): string {
  if (sessions.length === 1) return '';
  const notable =
    sessions.length <= MAX_SESSIONS
      ? sessions
      : [
          ...sessions.filter(({ verdict }) => verdict !== 'pass'),
          ...sessions.filter(({ verdict, open }) => verdict === 'pass' && open),
        ];
  const lines = notable.slice(0, MAX_SESSIONS).map(sessionLine);
  if (lines.length > 0 && lines.length < sessions.length)
    lines.push(`and ${counted(sessions.length - lines.length, 'other session')}`);
  return lines.join('\n');
}

function sessionLine({ id, verdict, open, source, findings }: SessionAudit): string {
  const details = [
    oneLine(id, 60),
    source && !source.file.includes(id) && shortPath(source.file),
    findings.length > 0 && counted(findings.length, 'finding'),
    open && 'open',
  ];
  const label = verdict.toUpperCase().padEnd('incomplete'.length);
  return `${paintOutcome(verdict, label)}  ${printable(details.filter(Boolean).join('  '))}`;
}

function summary(report: AuditReport, findingCount: number): string {
  // What is found in a ledger as a whole is listed like a session, but has no source.
  const sessions = report.sessions.filter(({ source }) => source);
  const open = sessions.filter((session) => session.open).length;
  const actions = sessions.reduce((total, session) => total + session.actions.length, 0);
  const scope = `${counted(sessions.length, 'session')}${open > 0 ? ` (${open} still open)` : ''}`;
  const size = `${counted(actions, 'action')} and ${counted(totalEvents(report), 'event')}`;
  const advice = report.verdict === 'pass' && findingCount > 0 ? ' The findings are advice: every approval held.' : '';
  return `${paintOutcome(report.verdict)}  ${counted(findingCount, 'finding')} in ${scope}, with ${size}.${advice}`;
}
