import type { KeyObject } from 'node:crypto';
import { auditSession, withoutCommands, type SessionAudit } from '../audit/audit.js';
import { auditPolicyFrom, type AuditPolicy } from '../audit/policy.js';
import { auditLedger as auditProject } from '../audit/sources/ledger-audit.js';
import { readTrace } from '../audit/trace/read.js';
import { listSessions, readRecords, type SessionRecords } from '../ledger/read.js';
import { verifyLedger as verifyProject, type LedgerReport } from '../ledger/verify.js';
import { projectAt } from '../platform/project.js';
import type { FolderOptions } from './policy.js';

/** A project's sessions, oldest first; `session` is the start of an id. Only `verifyLedger` says whether to believe them. */
export function readLedger({ cwd, session: name }: FolderOptions & { session?: string } = {}): SessionRecords[] {
  const project = projectAt(cwd);
  return listSessions(project, name).map((session) => ({ session, records: readRecords(project, session) }));
}

/** Finds edited, removed and reordered records. `publicKey` is trusted in place of the state folder's own. */
export function verifyLedger({ cwd, publicKey }: FolderOptions & { publicKey?: KeyObject } = {}): LedgerReport {
  return verifyProject(projectAt(cwd), { publicKey });
}

/** Whether approvals held in each session of a project's ledger. */
export function auditLedger({ cwd }: FolderOptions = {}): SessionAudit[] {
  return auditProject(projectAt(cwd), auditPolicyFrom({})).map(withoutCommands);
}

/** Whether approvals held in a trace file. */
export async function auditTrace(file: string, policy: Partial<AuditPolicy> = {}): Promise<SessionAudit> {
  return withoutCommands(auditSession(await readTrace(file), auditPolicyFrom(policy)));
}
