import type { GuardRule } from '../rule.js';
import { CONTROL_RULES } from './controls.js';
import { FILESYSTEM_RULES } from './filesystem.js';
import { GIT_RULES } from './git.js';
import { SECRET_RULES } from './secrets.js';

const RULES = { ...FILESYSTEM_RULES, ...GIT_RULES, ...SECRET_RULES, ...CONTROL_RULES };

/** The part before the dot is the rule's pack. */
export type CoreRuleId = keyof typeof RULES;

export function coreRule(id: CoreRuleId): GuardRule {
  return { id, pack: id.slice(0, id.indexOf('.')), decision: 'ask', ...RULES[id] };
}

export function coreRules(): GuardRule[] {
  return (Object.keys(RULES) as CoreRuleId[]).map(coreRule);
}
