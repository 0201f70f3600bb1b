import type { GuardRule } from './rule.js';

/** Every built-in rule. */
export const GUARD_RULES: readonly GuardRule[] = [];
