import type { AuditFinding, SessionAudit } from '../audit/audit.js';
import type { Rule } from '../core/finding.js';
import { counted, indent, oneLine, printable } from '../core/text.js';
import { maskSecrets } from '../secrets/mask.js';
import { totalEvents, type AuditReport } from './audit.js';
import { paint, paintOutcome } from './style.js';

const MAX_FINDINGS_PER_RULE = 10;
const MAX_SESSIONS = 20;
const MAX_COMMAND_LENGTH = 200;

/** Findings by rule, so that each remedy is given once; then the sessions, and the verdict last. */
export function auditText(report: AuditReport): string {
  const findings = report.sessions.flatMap((session) => session.findings);
  const byRule = new Map<string, AuditFinding[]>(findings.map(({ rule }) => [rule, []]));
  for (const finding of findings) byRule.get(finding.rule)?.push(finding);
  const sections = [...byRule]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, found]) =>
      ruleSection(
        id,
        report.rules.find((rule) => rule.id === id),
        found,
      ),
    );
  return [...sections, sessionList(report.sessions), ...report.notes.map(printable), summary(report, findings.length)]
    .filter(Boolean)
    .join('\n\n');
}

function ruleSection(id: string, rule: Rule | undefined, findings: readonly AuditFinding[]): string {
  const [{ severity, remedy } = { severity: '', remedy: '' }] = findings;
  const hidden = findings.length - MAX_FINDINGS_PER_RULE;
  const body = [
    ...findings.slice(0, MAX_FINDINGS_PER_RULE).flatMap(findingLines),
    ...(hidden > 0 ? [`and ${counted(hidden, 'more', 'more')}, which --json lists`] : []),
    printable(`Remedy: ${rule?.remedy ?? remedy}`),
    ...(rule?.standards?.length ? [paint('dim', rule.standards.join(', '))] : []),
  ];
  return `${paint('bold', `${id} ${rule?.title ?? ''}`.trim())} (${severity})\n${indent(body.join('\n'))}`;
}

function findingLines({ file, line, message, evidence, expected }: AuditFinding): string[] {
  const place = [file, line].filter((part) => part !== undefined).join(':');
  const commands =
    expected && evidence
      ? [`expected: ${shown(expected)}`, `found:    ${shown(evidence)}`]
      : evidence
        ? [shown(evidence)]
        : [];
  return [printable(`${place}  ${message}`.trim()), ...commands.map((command) => paint('dim', `    ${command}`))];
}

/** Masked before it is cut, because half a secret may no longer look like one. */
function shown(command: string): string {
  return oneLine(maskSecrets(command), MAX_COMMAND_LENGTH);
}

/** Of many sessions, only those that are open or did not pass. */
function sessionList(sessions: readonly SessionAudit[]): string {
  if (sessions.length === 1) return '';
  const notable =
    sessions.length > MAX_SESSIONS ? sessions.filter(({ verdict, open }) => verdict !== 'pass' || open) : sessions;
  const lines = notable.slice(0, MAX_SESSIONS).map(({ id, verdict, open, source, findings }) => {
    const details = [
      oneLine(id, 60),
      source?.file,
      findings.length > 0 && counted(findings.length, 'finding'),
      open && 'open',
    ];
    return `${paintOutcome(verdict, verdict.toUpperCase().padEnd('incomplete'.length))}  ${printable(details.filter(Boolean).join('  '))}`;
  });
  if (lines.length > 0 && lines.length < sessions.length)
    lines.push(`and ${counted(sessions.length - lines.length, 'other session')}`);
  return lines.join('\n');
}

function summary(report: AuditReport, findingCount: number): string {
  const { sessions, verdict } = report;
  const open = sessions.filter((session) => session.open).length;
  const actions = sessions.reduce((total, session) => total + session.actions.length, 0);
  const scope = `${counted(sessions.length, 'session')}${open > 0 ? ` (${open} still open)` : ''}`;
  const size = `${counted(actions, 'action')} and ${counted(totalEvents(report), 'event')}`;
  return `${paintOutcome(verdict)}  ${counted(findingCount, 'finding')} in ${scope}, with ${size}.`;
}
