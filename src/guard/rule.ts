import type { Decision } from '../core/decision.js';
import type { Rule } from '../core/finding.js';

export interface GuardRule extends Rule {
  pack: string;
  decision: Decision;
  /** Commands that the rule must and must not stop, in the world of test/data/make-fixture.sh. */
  examples: { stops: string[]; passes: string[] };
}

/** Rules by id. They `ask` unless they say otherwise. */
export type RuleTexts = Record<
  string,
  Omit<GuardRule, 'id' | 'pack' | 'decision'> & Partial<Pick<GuardRule, 'decision'>>
>;
