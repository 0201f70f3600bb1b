import type { Action } from '../../core/action.js';
import { stops } from '../../core/decision.js';
import { judge } from '../../guard/judge.js';
import { defaultPolicy, type Policy } from '../../policy/schema.js';

/** These bound the memory. A long call, such as the writing of a file, seldom comes twice. */
const MAX_REMEMBERED_CALLS = 10_000;
const MAX_REMEMBERED_LENGTH = 1000;

/** The guard under the default policy, looking at no file. A repeated call gets the same answer, so is judged once. */
export class PastGuard {
  readonly #policy: Policy = defaultPolicy();
  readonly #answers = new Map<string, readonly string[]>();

  async rulesStopping(action: Action): Promise<readonly string[]> {
    const call = JSON.stringify([action.tool, action.cwd, action.operations]);
    if (call.length > MAX_REMEMBERED_LENGTH) return this.#judge(action);
    let rules = this.#answers.get(call);
    if (!rules) {
      rules = await this.#judge(action);
      if (this.#answers.size >= MAX_REMEMBERED_CALLS) this.#answers.clear();
      this.#answers.set(call, rules);
    }
    return rules;
  }

  async #judge(action: Action): Promise<string[]> {
    const project = { root: action.cwd, inGit: true, state: '' };
    const { findings } = await judge(action, { project, policy: this.#policy, stateUnknown: true });
    return [...new Set(findings.flatMap(({ decision, rule }) => (stops(decision) ? rule : [])))];
  }
}
