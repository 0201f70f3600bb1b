export { fileGrantStore } from './approvals/file-grants.js';
export type { GrantStore } from './approvals/grants.js';
export { postgresGrantStore } from './approvals/postgres-grants.js';
export { evaluateEvents, validateEvents, type AuditFinding, type SessionAudit } from './audit/audit.js';
export type { AuditPolicy } from './audit/policy.js';
export { Recorder, type RecorderOptions } from './audit/recorder.js';
export type { TraceAction } from './audit/trace/identity.js';
export type { TraceEvent } from './audit/trace/validate.js';
export { actionDigest, shellAction, type Action, type Operation } from './core/action.js';
export type { Decision } from './core/decision.js';
export { CountersignError, isCountersignError, type ErrorCode } from './core/errors.js';
export type { Finding, Rule, Severity } from './core/finding.js';
export type { Verdict } from './core/verdict.js';
export {
  commandRelease,
  fileDeletion,
  gitRelease,
  rowDeletion,
  simulatedPayments,
  smtpEmail,
} from './effects/builtin.js';
export { approveCase } from './effects/chains/approve.js';
export { checkChains, type ChainReport } from './effects/chains/check.js';
export { readChain, signChain, type SignedChain } from './effects/chains/envelope.js';
export { importChains } from './effects/chains/import/index.js';
export { verifyKarmaSakshi } from './effects/chains/karmasakshi.js';
export type { Chain } from './effects/chains/schema.js';
export { deskOptionsFromPolicy } from './effects/configure.js';
export { openDesk, type Desk, type DeskOptions } from './effects/desk.js';
export type { Effect, Observation, Witness } from './effects/effect.js';
export type { Outcome } from './effects/evidence.js';
export { unlockApproverKey, type Approver } from './effects/keys.js';
export { sealManifest, type Manifest, type SealedManifest } from './effects/manifest.js';
export type { Email, FileDeletion, Payment, Proposal, Release, RowDeletion } from './effects/proposal.js';
export { defaultPolicy, type Policy } from './policy/schema.js';
export { maskSecrets } from './secrets/mask.js';
export { readMessage, type Claim, type ClaimKind, type Message } from './verify/claims/index.js';
export type { ClaimResult } from './verify/engine.js';
export { verify, type VerifyOptions, type VerifyReport } from './verify/index.js';
export { listSnapshots, restoreSnapshot, type Restoration, type UndoSnapshot } from './guard/undo/index.js';
export { judge, type GuardContext, type Judgement } from './guard/judge.js';
export { findProject, type Project } from './platform/project.js';
export { changesSince, type ChangeSet } from './verify/changes.js';
export { findTampering, type TamperFinding } from './verify/tamper/index.js';
