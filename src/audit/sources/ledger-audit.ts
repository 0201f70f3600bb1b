import { ledgerFile, TERMINAL_LEDGER } from '../../ledger/layout.js';
import { listSessions, readRecords } from '../../ledger/read.js';
import { verdictOf, verifyLedger } from '../../ledger/verify.js';
import type { Project } from '../../platform/project.js';
import { auditSession, type SessionAudit } from '../audit.js';
import type { AuditPolicy } from '../policy.js';
import { sessionFromLedger } from './ledger.js';

/** Audits each session in a project's ledger. Records that do not verify prove nothing, so that is reported too. */
export function auditLedger(project: Project, policy: AuditPolicy, maxGrantSeconds?: number): SessionAudit[] {
  const damage = verifyLedger(project).findings;
  const sessions = listSessions(project)
    .filter((key) => key !== TERMINAL_LEDGER)
    .map((key) => {
      const file = ledgerFile(project, key);
      return auditSession(sessionFromLedger(key, file, readRecords(project, key), maxGrantSeconds), policy);
    });
  if (damage.length === 0) return sessions;
  return [
    ...sessions,
    { id: 'the ledger itself', verdict: verdictOf(damage), eventCount: 0, actions: [], findings: damage },
  ];
}
