import { programRules } from './programs/index.js';
import type { GuardRule } from './rule.js';
import { coreRules } from './rules/index.js';

/** Every built-in rule. */
export const GUARD_RULES: readonly GuardRule[] = [...coreRules(), ...programRules()];
