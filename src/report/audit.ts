import { randomUUID } from 'node:crypto';
import type { SessionAudit } from '../audit/audit.js';
import type { AuditPolicy } from '../audit/policy.js';
import { AUDIT_RULES } from '../audit/rules/index.js';
import type { Rule } from '../core/finding.js';
import { worst, type Verdict } from '../core/verdict.js';

/** One run of the audit, from which the text, JSON and SARIF reports are made. */
export interface AuditReport {
  runId: string;
  evaluatedAt: string;
  kind: 'trace' | 'ledger' | 'transcript';
  verdict: Verdict;
  policy: AuditPolicy;
  policyFile?: string;
  sessions: readonly SessionAudit[];
  /** Every rule that a finding may name. */
  rules: readonly Rule[];
}

type Parts = Pick<AuditReport, 'kind' | 'policy' | 'policyFile' | 'sessions'> & {
  /** Those behind findings that were added with `withFindings`. */
  otherRules?: readonly Rule[];
};

export function auditReport({ otherRules = [], ...parts }: Parts): AuditReport {
  return {
    ...parts,
    runId: randomUUID(),
    evaluatedAt: new Date().toISOString(),
    verdict: parts.sessions.length === 0 ? 'incomplete' : worst(parts.sessions.map(({ verdict }) => verdict)),
    rules: [...AUDIT_RULES, ...otherRules],
  };
}

export function totalEvents({ sessions }: AuditReport): number {
  return sessions.reduce((total, { eventCount }) => total + eventCount, 0);
}
