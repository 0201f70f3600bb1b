// The library. docs/library.md describes each of these.

// What everything shares
export type { Decision } from './core/decision.js';
export { CountersignError, isCountersignError, type ErrorCode } from './core/errors.js';
export type { Finding, Severity } from './core/finding.js';
export type { Verdict } from './core/verdict.js';
export { loadPolicy, parsePolicy, type FolderOptions, type ProjectOptions } from './library/policy.js';
export type { Policy } from './policy/schema.js';

// Before an action
export type { Action, Operation } from './core/action.js';
export { guard, type GuardResult } from './library/guard.js';
export { scanSecrets, type SecretsOptions } from './library/scans.js';
export { maskSecrets } from './secrets/mask.js';
export type { SecretScan } from './secrets/scan.js';

// Approvals and undo
export type { Grant } from './approvals/grants.js';
export type { Request as ApprovalRequest } from './approvals/requests.js';
export type { Restoration, UndoSnapshot } from './guard/undo/index.js';
export { approveRequest, denyRequest, waitingRequests } from './library/approvals.js';
export { savedWork, undo } from './library/undo.js';

// When the agent stops
export { scanTampering, type TamperReport } from './library/scans.js';
export { readMessage, type Claim, type ClaimKind, type Message } from './verify/claims/index.js';
export type { ClaimResult } from './verify/engine.js';
export { verify, type VerifyOptions, type VerifyReport } from './verify/index.js';

// The ledger and the audit
export { evaluateEvents, validateEvents, type AuditFinding, type SessionAudit } from './audit/audit.js';
export type { AuditPolicy } from './audit/policy.js';
export { Recorder, type RecorderOptions } from './audit/recorder.js';
export type { TraceAction } from './audit/trace/identity.js';
export type { TraceEvent } from './audit/trace/validate.js';
export type { LedgerRecord, SessionRecords } from './ledger/read.js';
export type { LedgerReport } from './ledger/verify.js';
export { auditLedger, auditTrace, readLedger, verifyLedger } from './library/record.js';

// Sealed effects
export { fileGrantStore } from './approvals/file-grants.js';
export type { GrantStore } from './approvals/grants.js';
export { postgresGrantStore } from './approvals/postgres-grants.js';
export {
  commandRelease,
  fileDeletion,
  gitRelease,
  rowDeletion,
  simulatedPayments,
  smtpEmail,
} from './effects/builtin.js';
export { deskOptionsFromPolicy } from './effects/configure.js';
export { openDesk, type Desk, type DeskOptions } from './effects/desk.js';
export type { Effect, Observation, Witness } from './effects/effect.js';
export type { Outcome } from './effects/evidence.js';
export { unlockApproverKey, type Approver } from './effects/keys.js';
export { sealManifest, type Manifest, type SealedManifest } from './effects/manifest.js';
export type { Email, FileDeletion, Payment, Proposal, Release, RowDeletion } from './effects/proposal.js';

// Evidence chains
export { approveCase } from './effects/chains/approve.js';
export { checkChains, type ChainReport } from './effects/chains/check.js';
export { readChain, signChain, type SignedChain } from './effects/chains/envelope.js';
export { importChains } from './effects/chains/import/index.js';
export { verifyKarmaSakshi } from './effects/chains/karmasakshi.js';
export type { Chain } from './effects/chains/schema.js';
