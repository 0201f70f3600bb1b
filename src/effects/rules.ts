import type { Rule } from '../core/finding.js';

const SEAL_AGAIN = 'Propose exactly what was sealed, or prepare a new manifest and ask a person to seal it.';
const SEAL_OR_ALLOW = `${SEAL_AGAIN} Only a person can add a target to effects.allow.`;
const PREPARE_AGAIN = 'Prepare the effect again, and ask a person to seal the new manifest.';

function rule(id: string, title: string, reason: string, remedy: string): Rule {
  return { id, title, reason, remedy, severity: 'high' };
}

/** The ids have the form that Evidence Schema v1 asks for. Those that start with AT are AgentTrust's. */
export const EFFECT_RULES = {
  amount: rule(
    'AT-PAY-001',
    'The amount or currency is not the sealed one',
    'A person agreed to one sum of money, and to no other, larger or smaller.',
    SEAL_AGAIN,
  ),
  payee: rule(
    'AT-PAY-002',
    'The payee is not the sealed one, or is not allowed',
    'Money that reaches the wrong party seldom comes back.',
    SEAL_OR_ALLOW,
  ),
  mail: rule(
    'AT-MAIL-001',
    'The email is not the sealed one, or a recipient is not allowed',
    'A message cannot be taken back once it is sent.',
    SEAL_OR_ALLOW,
  ),
  deletion: rule(
    'AT-DEL-001',
    'The deletion is not the sealed one, or its target is not allowed',
    'A person agreed to lose these files or rows, and no others.',
    SEAL_OR_ALLOW,
  ),
  release: rule(
    'AT-DEP-001',
    'The release is not the sealed one, or its environment is not allowed',
    'A person agreed to one version in one environment.',
    SEAL_OR_ALLOW,
  ),
  terms: rule(
    'CS-EFF-001',
    'The terms are not the sealed ones',
    'A seal covers every field of an effect.',
    SEAL_OR_ALLOW,
  ),
  noEvidence: rule(
    'CS-EFF-002',
    'The gate lacks what it needs to decide',
    'Without a seal, an approver, an allowlist, the sealed executor or a reading of the outside system, nothing shows that the effect is wanted.',
    'Supply what the message names, then try again.',
  ),
  untrusted: rule(
    'CS-SEAL-001',
    'The seal is not from a trusted approver',
    'Its key is not among the approvers, or it was edited after it was signed.',
    'Ask a person who is listed in effects.approvers to seal the manifest.',
  ),
  expired: rule('CS-SEAL-002', 'The seal has expired', 'A yes was given on what was known at the time.', PREPARE_AGAIN),
  revoked: rule(
    'CS-SEAL-003',
    'The seal was revoked',
    'Someone took the yes back.',
    'Do not look for another route. Ask the person who revoked it.',
  ),
  stale: rule(
    'CS-SEAL-004',
    'The outside system has changed since the seal',
    'The person agreed to the effect on a state that no longer holds.',
    PREPARE_AGAIN,
  ),
  used: rule(
    'CS-SEAL-005',
    'The seal has been used',
    'One seal allows one attempt.',
    'Run `countersign effect witness ID` to see what became of it.',
  ),
  keyReused: rule(
    'CS-SEAL-006',
    'The idempotency key belongs to another effect',
    'Taking this for a retry would report a success for something that never happened.',
    'Prepare the effect with a key of its own.',
  ),
} satisfies Record<string, Rule>;

export interface Refusal {
  /** `unknown` where evidence is missing. It stops the effect all the same. */
  outcome: 'deny' | 'unknown';
  rule: string;
  reason: string;
}

export function refusal({ id }: Rule, reason: string): Refusal {
  return { outcome: id === EFFECT_RULES.noEvidence.id ? 'unknown' : 'deny', rule: id, reason };
}
