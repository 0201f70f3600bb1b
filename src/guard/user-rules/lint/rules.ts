import type { Rule } from '../../../core/finding.js';
import type { KeyPath } from '../../../policy/parse.js';

export interface Fault {
  rule: keyof typeof LINT_RULES;
  at: KeyPath;
  message: string;
}

const LINT_RULES = {
  'policy.invalid': {
    title: 'The policy cannot be read',
    severity: 'high',
    reason: 'Hooks keep to the last good version of a broken file, so none of its changes apply.',
    remedy: 'Correct the line. docs/policy.md describes every key.',
  },
  'policy.unknown-key': {
    title: 'A key that means nothing',
    severity: 'high',
    reason: 'A misspelt setting would otherwise be ignored without a word, so the whole file is refused.',
    remedy: 'Correct the key or remove it. docs/policy.md describes every key.',
  },
  'policy.unknown-rule': {
    title: 'An exception to no rule that can be lifted',
    severity: 'medium',
    reason: 'The exception has no effect.',
    remedy: 'Use the id that `countersign guard "COMMAND"` shows in brackets.',
  },
  'policy.no-examples': {
    title: 'A rule or exception without an example',
    severity: 'low',
    reason: 'Nothing shows that its patterns match what its author meant.',
    remedy: 'Add `examples.stops = ["..."]` to a rule, or `examples.passes = ["..."]` to an exception.',
  },
  'policy.example-fails': {
    title: 'An example that does not hold',
    severity: 'high',
    reason: 'The patterns match more or less than their author meant.',
    remedy: 'See how the example is read with `countersign guard "COMMAND"`, and correct the pattern.',
  },
  'policy.conflict': {
    title: 'Rules that contradict each other',
    severity: 'medium',
    reason: 'Only one of the two intentions can take effect.',
    remedy: 'Give each rule its own id and its own patterns, or remove one.',
  },
  'policy.shadowed': {
    title: 'A rule that another makes redundant',
    severity: 'low',
    reason: 'The strictest decision wins, so this rule never changes an outcome.',
    remedy: 'Remove it, or narrow the other rule. To loosen a rule, write an exception.',
  },
  'policy.never-matches': {
    title: 'A pattern that can never match',
    severity: 'high',
    reason: 'The rule looks like protection and gives none.',
    remedy: 'Write one program and its arguments, or "server/tool".',
  },
} satisfies Record<string, Omit<Rule, 'id'>>;

export function lintRule(id: Fault['rule']): Rule {
  return { id, ...LINT_RULES[id] };
}

export const POLICY_RULES: Rule[] = (Object.keys(LINT_RULES) as Fault['rule'][]).map(lintRule);
