export type Severity = 'low' | 'medium' | 'high' | 'critical';

/** What every guard rule, secret rule, tamper detector and audit check says about itself. */
export interface Rule {
  /** Stable: policies, ledgers and reports refer to it. */
  id: string;
  title: string;
  severity: Severity;
  /** Why it matters. */
  reason: string;
  /** A safe way to go on. */
  remedy: string;
  standards?: readonly string[];
}

/** One place where a rule fired. */
export interface Finding {
  rule: string;
  severity: Severity;
  /** The particulars, such as what would be lost. */
  message: string;
  remedy: string;
  file?: string;
  line?: number;
  /** A diff or a piece of output that shows it. */
  evidence?: string;
}

export function finding(rule: Rule, details: Pick<Finding, 'message'> & Partial<Finding>): Finding {
  return { rule: rule.id, severity: rule.severity, remedy: rule.remedy, ...details };
}
