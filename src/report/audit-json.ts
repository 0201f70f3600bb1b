import path from 'node:path';
import type { Log } from 'sarif';
import type { AuditFinding, SessionAudit } from '../audit/audit.js';
import type { ActionIdentity } from '../audit/events.js';
import { policyDigest } from '../audit/policy.js';
import { packageVersion } from '../platform/package.js';
import { totalEvents, type AuditReport } from './audit.js';
import { toSarif } from './sarif.js';

const REPORT_SCHEMA = 2;
const TRACE_SCHEMA = 2;
const IDENTITY_VERSION = 2;

/** AgentAck's report schema 2, which has its keys sorted, with `sessions` and each finding's `file` added. */
export function auditJson(report: AuditReport): object {
  const only = onlySession(report);
  const trace = onlyTrace(report);
  const rules = new Map(report.rules.map((rule) => [rule.id, rule]));
  const findings = report.sessions.flatMap((session) =>
    session.findings.map((finding) => ({
      action_id: finding.actionId ?? null,
      approval_id: finding.approvalId ?? null,
      file: fileOf(report, finding) ?? null,
      line: finding.line ?? null,
      message: finding.message,
      remediation: finding.remedy,
      rule_id: finding.rule,
      session_id: only ? undefined : session.id,
      severity: finding.severity,
      standards: rules.get(finding.rule)?.standards ?? [],
      title: rules.get(finding.rule)?.title ?? null,
      why: rules.get(finding.rule)?.reason ?? null,
    })),
  );
  const counts = new Map<string, number>();
  for (const { rule_id } of findings) counts.set(rule_id, (counts.get(rule_id) ?? 0) + 1);
  return {
    action_identity_version: IDENTITY_VERSION,
    actions: actionsJson(report),
    adapter: null,
    input: {
      evidence: null,
      policy: {
        schema_version: 1,
        sha256: policyDigest(report.policy),
        source: path.basename(report.policyFile ?? 'default'),
      },
      trace: trace ? { schema_version: TRACE_SCHEMA, sha256: trace.sha256, source: path.basename(trace.file) } : null,
    },
    producer: { name: 'countersign', version: packageVersion() },
    report_schema_version: REPORT_SCHEMA,
    result: {
      event_count: totalEvents(report),
      finding_count: findings.length,
      findings,
      rule_counts: Object.fromEntries([...counts].sort(([a], [b]) => (a < b ? -1 : 1))),
      status: report.verdict.toUpperCase(),
    },
    run: { evaluated_at: report.evaluatedAt, kind: report.kind, run_id: report.runId, session_id: only?.id ?? null },
    sessions: report.sessions.map(sessionJson),
  };
}

export function auditSarif(report: AuditReport): Log {
  const standards = new Map(report.rules.map((rule) => [rule.id, rule.standards ?? []]));
  const findings = report.sessions
    .flatMap((session) => session.findings)
    .map((finding) => ({
      ...finding,
      file: fileOf(report, finding),
      properties: {
        actionId: finding.actionId ?? null,
        approvalId: finding.approvalId ?? null,
        standards: standards.get(finding.rule),
      },
    }));
  return toSarif(report.rules, findings, {
    automationDetails: { id: report.runId },
    properties: {
      agentackReportSchemaVersion: REPORT_SCHEMA,
      actionIdentityVersion: IDENTITY_VERSION,
      runId: report.runId,
      evaluationKind: report.kind,
      evaluatedAt: report.evaluatedAt,
      sessionId: onlySession(report)?.id ?? null,
      traceSchemaVersion: report.kind === 'trace' ? TRACE_SCHEMA : null,
      traceSha256: onlyTrace(report)?.sha256 ?? null,
      policySha256: policyDigest(report.policy),
      evidenceSha256: null,
      adapterName: null,
      adapterVersion: null,
      status: report.verdict.toUpperCase(),
      actionIdentities: actionsJson(report),
    },
  });
}

function onlySession({ sessions }: AuditReport): SessionAudit | undefined {
  return sessions.length === 1 ? sessions[0] : undefined;
}

function onlyTrace(report: AuditReport): SessionAudit['source'] {
  return report.kind === 'trace' ? onlySession(report)?.source : undefined;
}

/** The format gives a base name, which would not tell several files apart. */
function fileOf(report: AuditReport, { file }: AuditFinding): string | undefined {
  return file !== undefined && onlyTrace(report) ? path.basename(file) : file;
}

function sessionJson({ id, open = false, source, verdict, eventCount, findings }: SessionAudit): object {
  return {
    event_count: eventCount,
    finding_count: findings.length,
    open,
    session_id: id,
    sha256: source?.sha256 ?? null,
    source: source ? path.basename(source.file) : null,
    status: verdict.toUpperCase(),
  };
}

function actionsJson(report: AuditReport): object[] {
  return report.sessions.flatMap((session) =>
    session.actions.map((action) => ({
      action_id: action.actionId,
      answered: action.answered && {
        by: action.answered.by,
        channel: action.answered.channel,
        person: action.answered.person,
      },
      approval_id: action.approvalId ?? null,
      blocked: action.blocked,
      decision: action.decision ?? null,
      executed: identityJson(action.executed),
      expected: identityJson(action.expected),
      intent_id: action.intentId ?? null,
      presented: identityJson(action.presented),
      session_id: onlySession(report) ? undefined : session.id,
      settled: action.settled,
    })),
  );
}

function identityJson(identity: ActionIdentity | undefined): object | null {
  return identity ? { operation: identity.operation, sha256: identity.sha256, tool: identity.tool } : null;
}
