import { actionChanged, approvalReused, approvalTooOld, noApproval } from './approvals.js';
import { evidenceGap } from './gaps.js';
import { impossibleOrder } from './order.js';
import { denialSidestepped, ranAfterStop, ranThoughDenied } from './refusals.js';
import type { AuditRule } from './rule.js';

/** ACK001 to ACK009. They are independent: none suppresses another. */
export const AUDIT_RULES: readonly AuditRule[] = [
  noApproval,
  ranThoughDenied,
  actionChanged,
  approvalReused,
  approvalTooOld,
  impossibleOrder,
  denialSidestepped,
  ranAfterStop,
  evidenceGap,
];
