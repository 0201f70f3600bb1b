import type { Rule } from '../../core/finding.js';
import type { ActionIdentity, AuditEvent } from '../events.js';
import type { History } from '../history.js';
import type { AuditPolicy } from '../policy.js';

export interface Context extends History {
  policy: AuditPolicy;
  /** Whether the policy asks for approval of this action. */
  covers: (action: ActionIdentity) => boolean;
}

/** The offending event, what is wrong with it, and the earlier version of the action where that is the point. */
export type Breach = [event: AuditEvent, message: string, expected?: AuditEvent];

export interface AuditRule extends Rule {
  check(context: Context): Iterable<Breach>;
}

export const OVERSIGHT = 'EU AI Act Article 14';
export const TRUST_EXPLOITATION = 'OWASP ASI09';
export const TOOL_MISUSE = 'OWASP ASI02';
export const PRIVILEGE_ABUSE = 'OWASP ASI03';
