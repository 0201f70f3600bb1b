import type { Action } from '../../core/action.js';
import { stops } from '../../core/decision.js';
import { judge } from '../../guard/judge.js';
import { defaultPolicy, type Policy } from '../../policy/schema.js';

/** These bound the memory. A long command seldom comes twice. */
const MAX_REMEMBERED_CALLS = 10_000;
const MAX_REMEMBERED_LENGTH = 1000;

/** The guard under the default policy, looking at no file. A repeated call gets the same answer, so is judged once. */
export class PastGuard {
  readonly #policy: Policy = defaultPolicy();
  readonly #answers = new Map<string, readonly string[]>();

  async rulesStopping(action: Action): Promise<readonly string[]> {
    const key = keyOf(action);
    const known = key === undefined ? undefined : this.#answers.get(key);
    if (known) return known;
    const project = { root: action.cwd, inGit: true, state: '' };
    const { findings } = await judge(action, { project, policy: this.#policy, stateUnknown: true });
    const rules = findings.filter(({ decision }) => stops(decision)).map(({ rule }) => rule);
    if (this.#answers.size >= MAX_REMEMBERED_CALLS) this.#answers.clear();
    if (key !== undefined) this.#answers.set(key, rules);
    return rules;
  }
}

/** Undefined for the calls that seldom repeat: all but a short command and the reading of a file. */
function keyOf({ tool, cwd, operations }: Action): string | undefined {
  const only = operations.length === 1 ? operations[0] : undefined;
  if (only?.kind === 'read') return [tool, cwd, only.path].join('\0');
  if (only?.kind !== 'shell' || only.command.length > MAX_REMEMBERED_LENGTH) return undefined;
  return [tool, cwd, only.dialect, only.typedInto, only.command].join('\0');
}
