import path from 'node:path';
import { shellAction, type Action } from '../core/action.js';
import { CountersignError } from '../core/errors.js';
import { judge, type Judgement } from '../guard/judge.js';
import { projectAt } from '../platform/project.js';
import { enforcedPolicy } from '../policy/load.js';
import type { ProjectOptions } from './policy.js';

export interface GuardResult extends Judgement {
  /** Faults in a policy file. Its last good version, or else the defaults, gave this decision. */
  policyProblems: string[];
}

/**
 * Decides whether a Bash command, or any other tool call, may run. It runs and records nothing, and what it cannot
 * read is `ask`. The default policy is the one that hooks enforce, so an untrusted project's can only tighten.
 */
export async function guard(command: string | Action, options: ProjectOptions = {}): Promise<GuardResult> {
  if (typeof command !== 'string' && !Array.isArray(command?.operations))
    throw new CountersignError('usage', 'guard takes a command as one string, or an Action.');
  const action = typeof command === 'string' ? shellAction(command, path.resolve(options.cwd ?? '.')) : command;
  const project = projectAt(options.cwd ?? action.cwd);
  const { policy, problems } = options.policy ? { policy: options.policy, problems: [] } : enforcedPolicy(project);
  return { ...(await judge(action, { project, policy })), policyProblems: problems };
}
