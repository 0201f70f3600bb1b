import * as v from 'valibot';
import { CountersignError } from '../../../core/errors.js';
import { counted } from '../../../core/text.js';
import { finding, type Finding } from '../../../core/finding.js';
import type { Project } from '../../../platform/project.js';
import { parsePolicy } from '../../../policy/parse.js';
import type { UserRule } from '../../../policy/rules-schema.js';
import { PolicySchema, type Policy } from '../../../policy/schema.js';
import { builtInRules } from '../../rules/index.js';
import { asGuardRule } from '../index.js';
import { failingExamples } from './examples.js';
import { lineFinder } from './lines.js';
import { idleExceptions, overlaps } from './overlaps.js';
import { neverMatching } from './patterns.js';
import { lintRule, type Fault } from './rules.js';
import { shapeFaults } from './shape.js';

/** Each rule is compared with every other. */
const MAX_ENTRIES = 1000;

/** The faults of one policy file, in the order of its lines. `inherited` are the rules of the file under it. */
export async function lintPolicy(
  toml: string,
  project: Project,
  inherited: readonly UserRule[] = [],
): Promise<Finding[]> {
  const parsed = parsePolicy(toml);
  if ('layer' in parsed)
    return located(await meaningFaults(v.parse(PolicySchema, parsed.layer), project, inherited), toml);
  if ('syntax' in parsed) return [finding(lintRule('policy.invalid'), parsed.syntax)];
  return located(shapeFaults(parsed.document, parsed.faults), toml);
}

async function meaningFaults(policy: Policy, project: Project, inherited: readonly UserRule[]): Promise<Fault[]> {
  if (policy.rules.length + policy.exceptions.length > MAX_ENTRIES) {
    throw new CountersignError(
      'too-large',
      `Lint compares at most ${counted(MAX_ENTRIES, 'rule')} and exceptions. Merge rules: each takes a list of patterns.`,
    );
  }
  const others = [...builtInRules(), ...inherited.map(asGuardRule)];
  return [
    ...neverMatching(policy),
    ...overlaps(policy, others, project.root),
    ...idleExceptions(policy, [...others, ...policy.rules.map(asGuardRule)]),
    ...(await failingExamples(policy, { ...policy, rules: [...inherited, ...policy.rules] }, project)),
  ];
}

function located(faults: readonly Fault[], toml: string): Finding[] {
  const lineOf = lineFinder(toml);
  return faults
    .map(({ rule, at, message }) => finding(lintRule(rule), { message, line: lineOf(at) }))
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
