import { AUDIT_RULES } from '../audit/rules/index.js';
import { HINDSIGHT_RULES } from '../audit/sources/hindsight.js';
import { CONFORMANCE_RULES } from '../conformance/capabilities.js';
import type { Rule } from '../core/finding.js';
import { CHAIN_RULES } from '../effects/chains/findings.js';
import { EFFECT_RULES } from '../effects/rules.js';
import { builtInRules } from '../guard/rules/index.js';
import type { GuardRule } from '../guard/rule.js';
import { asGuardRule } from '../guard/user-rules/index.js';
import { POLICY_RULES } from '../guard/user-rules/lint/rules.js';
import { LEDGER_RULES } from '../ledger/rules.js';
import type { UserRule } from '../policy/rules-schema.js';
import { SECRET_RULES } from '../secrets/rules.js';
import { LEASE_RULES } from '../session/leases/rules.js';
import { VERIFY_RULES } from '../verify/rules.js';
import { TAMPER_RULES } from '../verify/tamper/rules.js';

/** A rule with the command that applies it. Only the guard's rules have a pack, a decision and examples. */
export type CatalogueEntry = Rule & Partial<GuardRule> & { command: string };

/** Every rule in the product, then the user's own. */
export function catalogue(userRules: readonly UserRule[] = []): CatalogueEntry[] {
  const byCommand: Record<string, readonly Rule[]> = {
    guard: [...builtInRules(), ...userRules.map(asGuardRule)],
    secrets: SECRET_RULES,
    verify: VERIFY_RULES,
    tamper: TAMPER_RULES,
    lease: Object.values(LEASE_RULES),
    audit: [...AUDIT_RULES, ...Object.values(HINDSIGHT_RULES)],
    'log verify': Object.values(LEDGER_RULES),
    conformance: CONFORMANCE_RULES,
    effect: Object.values(EFFECT_RULES),
    'chain check': Object.values(CHAIN_RULES),
    'policy lint': POLICY_RULES,
  };
  return Object.entries(byCommand).flatMap(([command, rules]) => rules.map((rule) => ({ ...rule, command })));
}

/** Under headings such as "guard: database" and "secrets", in the catalogue's order. */
export function grouped(entries: readonly CatalogueEntry[]): [heading: string, entries: CatalogueEntry[]][] {
  const headingOf = ({ command, pack }: CatalogueEntry): string => (pack ? `${command}: ${pack}` : command);
  const headings = new Set(entries.map(headingOf));
  return [...headings].map((heading) => [heading, entries.filter((entry) => headingOf(entry) === heading)]);
}
