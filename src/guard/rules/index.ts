import type { GuardRule } from '../rule.js';
import { CONTROL_RULES } from './controls.js';
import { DATA_RULES } from './data.js';
import { FILESYSTEM_RULES } from './filesystem.js';
import { GIT_RULES } from './git.js';
import { INFRASTRUCTURE_RULES } from './infrastructure.js';
import { RELEASE_RULES } from './release.js';
import { LEAK_RULES } from './secrets.js';
import { SYSTEM_RULES } from './system.js';

const RULES = {
  ...FILESYSTEM_RULES,
  ...GIT_RULES,
  ...LEAK_RULES,
  ...CONTROL_RULES,
  ...RELEASE_RULES,
  ...DATA_RULES,
  ...INFRASTRUCTURE_RULES,
  ...SYSTEM_RULES,
};

/** The part before the dot is the rule's pack. */
export type RuleId = keyof typeof RULES;

export function ruleById(id: RuleId): GuardRule {
  return { id, pack: id.slice(0, id.indexOf('.')), decision: 'ask', ...RULES[id] };
}

export function builtInRules(): GuardRule[] {
  return (Object.keys(RULES) as RuleId[]).map(ruleById);
}
