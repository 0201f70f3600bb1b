import type { Finding } from '../core/finding.js';
import { worst, type Verdict } from '../core/verdict.js';
import { coverage } from './coverage.js';
import type { AuditEvent, Session } from './events.js';
import { foldHistory, isAboutAction } from './history.js';
import { auditPolicyFrom, type AuditPolicy } from './policy.js';
import { evidenceGap } from './rules/gaps.js';
import { AUDIT_RULES } from './rules/index.js';
import type { AuditRule, Breach } from './rules/rule.js';
import { summarise, type ActionSummary } from './summary.js';
import { quoted } from './trace/json.js';
import { TraceParser } from './trace/parser.js';

export interface AuditFinding extends Finding {
  actionId?: string;
  approvalId?: string;
  /** What `evidence` should have been. Both are commands, for the text report alone, which masks them. */
  expected?: string;
}

export interface SessionAudit extends Omit<Session, 'events'> {
  verdict: Verdict;
  eventCount: number;
  actions: ActionSummary[];
  findings: AuditFinding[];
}

/** Folds the events into lifecycles once, then lets each rule judge them. */
export function auditSession(session: Session, policy: AuditPolicy): SessionAudit {
  const context = { ...foldHistory(session), policy, covers: coverage(policy.require_for) };
  const findings = AUDIT_RULES.flatMap((rule) => Array.from(rule.check(context), (breach) => toFinding(rule, breach)));
  const { events, ...identity } = session;
  return {
    ...identity,
    verdict: worst(findings.map(({ rule }) => (rule === evidenceGap.id ? 'incomplete' : 'fail'))),
    eventCount: events.length,
    actions: Array.from(context.lifecycles.values(), summarise),
    findings: findings.sort(byLine),
  };
}

/** Adds what other rules found in the same session. `verdict` is what they amount to, if there are any. */
export function withFindings(audit: SessionAudit, findings: readonly AuditFinding[], verdict: Verdict): SessionAudit {
  if (findings.length === 0) return audit;
  return {
    ...audit,
    verdict: worst([audit.verdict, verdict]),
    findings: [...audit.findings, ...findings].sort(byLine),
  };
}

/** Audits trace events that are still objects. A malformed one throws, as it would from a file. */
export function evaluateEvents(events: Iterable<unknown>, policy: Partial<AuditPolicy> = {}): SessionAudit {
  return withoutCommands(auditSession(sessionOf(events), auditPolicyFrom(policy)));
}

/** For a caller who may store the result: the commands in a finding are not masked. */
export function withoutCommands(audit: SessionAudit): SessionAudit {
  return { ...audit, findings: audit.findings.map(({ evidence: _ran, expected: _shown, ...finding }) => finding) };
}

/** Throws a `CountersignError` that names the first malformed event, counting from 1, and the cause. */
export function validateEvents(events: Iterable<unknown>): void {
  sessionOf(events);
}

function sessionOf(events: Iterable<unknown>): Session {
  const parser = new TraceParser('events');
  for (const event of events) parser.addEvent(event);
  return parser.finish();
}

function toFinding({ id, severity, remedy }: AuditRule, [event, message, expected]: Breach): AuditFinding {
  const about = isAboutAction(event) ? event : undefined;
  const subject = about ? `Action ${quoted(about.actionId)}` : `The ${event.type} event`;
  return {
    rule: id,
    severity,
    message: `${subject} ${message}.`,
    remedy,
    file: event.file,
    line: event.line,
    actionId: about?.actionId,
    approvalId: about?.approvalId,
    evidence: displayOf(event),
    expected: expected && displayOf(expected),
  };
}

function displayOf(event: AuditEvent): string | undefined {
  return isAboutAction(event) ? event.display : undefined;
}

function byLine(a: Finding, b: Finding): number {
  return (a.line ?? 0) - (b.line ?? 0);
}
