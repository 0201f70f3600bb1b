import { auditSession } from '../../src/audit/audit.js';
import { parseAuditPolicy } from '../../src/audit/policy.js';
import { parseTrace } from '../../src/audit/trace/read.js';

export const SHELL = { tool: 'shell', operation: 'run', parameters: { command: 'make' } };
export const SEARCH = { tool: 'search', operation: 'query' };

export function event(type: string, fields: object = {}) {
  return { schema_version: 2, type, timestamp: '2026-01-01T12:00:00Z', session_id: 's', ...fields };
}

/** Proposed, asked, allowed, run, ended. */
export function lifecycle(action: object = SHELL): Record<string, unknown>[] {
  const ids = { action_id: 'a', approval_id: 'p' };
  return [
    event('action_proposed', { action_id: 'a', action }),
    event('approval_requested', { ...ids, action }),
    event('approval_decision', { ...ids, decision: 'allow' }),
    event('action_executed', { ...ids, action }),
    event('session_end'),
  ];
}

export function auditOf(trace: string, policy: string | null = null) {
  return auditSession(parseTrace(trace, 'trace.jsonl'), parseAuditPolicy(policy ?? 'version = 1'));
}

export function rulesIn({ findings }: { findings: { rule: string }[] }) {
  return [...new Set(findings.map(({ rule }) => rule))].sort();
}
