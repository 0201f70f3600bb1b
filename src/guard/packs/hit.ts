import type { Loss } from '../../core/loss.js';
import type { RuleId } from '../rules/index.js';
import type { AtRisk } from '../world/risk.js';

/** One rule meeting one consequence. */
export interface Hit {
  rule: RuleId;
  /** The particulars. Files at risk are described together, once all of a rule's hits are in. */
  message?: string;
  files?: readonly AtRisk[];
  subjects?: readonly string[];
  losses?: readonly Loss[];
  /** Something would be lost that cannot be listed. */
  unlisted?: boolean;
}

export const STATE_UNKNOWN = 'the state that it would meet is unknown';
