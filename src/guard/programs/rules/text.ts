import type { GuardRule } from '../../rule.js';

/** Rules by id. They `ask` unless they say otherwise. */
export type RuleTexts = Record<
  string,
  Omit<GuardRule, 'id' | 'pack' | 'decision'> & Partial<Pick<GuardRule, 'decision'>>
>;
