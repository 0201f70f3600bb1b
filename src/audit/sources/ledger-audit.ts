import { ledgerFile, TERMINAL_LEDGER } from '../../ledger/layout.js';
import { verifyLedger } from '../../ledger/verify.js';
import type { Project } from '../../platform/project.js';
import { auditSession, type SessionAudit } from '../audit.js';
import type { AuditPolicy } from '../policy.js';
import { sessionFromLedger } from './ledger.js';

/** Audits each session in a project's ledger. Records that do not verify prove nothing, so that is reported too. */
export function auditLedger(project: Project, policy: AuditPolicy, maxGrantSeconds?: number): SessionAudit[] {
  const sessions: SessionAudit[] = [];
  const { verdict, findings } = verifyLedger(project, {
    onSession({ session, records, isDamaged }) {
      if (session === TERMINAL_LEDGER) return;
      const file = ledgerFile(project, session);
      sessions.push(auditSession(sessionFromLedger(session, file, records, { maxGrantSeconds, isDamaged }), policy));
    },
  });
  if (findings.length === 0) return sessions;
  return [...sessions, { id: 'the ledger itself', verdict, eventCount: 0, actions: [], findings }];
}
