import { shellAction, type Action } from '../../../core/action.js';
import { stops } from '../../../core/decision.js';
import type { Project } from '../../../platform/project.js';
import type { KeyPath } from '../../../policy/parse.js';
import type { Exception, UserRule } from '../../../policy/rules-schema.js';
import type { Policy } from '../../../policy/schema.js';
import { judge, type GuardFinding } from '../../judge.js';
import type { Fault } from './rules.js';

type Judge = (example: string) => Promise<GuardFinding[]>;

/** Puts each example of `own` to the real guard, under the `whole` policy. Nothing is run. */
export async function failingExamples(own: Policy, whole: Policy, project: Project): Promise<Fault[]> {
  const findingsOf: Judge = async (example) =>
    (await judge(actionOf(example, project.root), { project, policy: whole })).findings;
  const faults: Fault[] = [];
  for (const [index, rule] of own.rules.entries()) {
    const at = ['rules', index];
    if (rule.examples.stops.length === 0)
      faults.push({ rule: 'policy.no-examples', at, message: `${rule.id} has no example that it stops.` });
    faults.push(...(await contradictions(rule.id, rule, at, findingsOf)), ...(await drownedNote(rule, at, findingsOf)));
  }
  for (const [index, exception] of own.exceptions.entries()) {
    const at = ['exceptions', index];
    const message = `The exception to ${exception.rule} has no example that it lets pass.`;
    if (exception.examples.passes.length === 0) faults.push({ rule: 'policy.no-examples', at, message });
    faults.push(...(await contradictions(exception.rule, exception, at, findingsOf)));
  }
  return faults;
}

/** An example is a shell command, or "mcp:server/tool". */
function actionOf(example: string, cwd: string): Action {
  const [, server, tool] = /^mcp:([^/]+)\/(.+)$/.exec(example) ?? [];
  if (!server || !tool) return shellAction(example, cwd);
  return { tool, input: {}, cwd, operations: [{ kind: 'mcp', server, tool, input: {} }] };
}

async function contradictions(
  id: string,
  { examples }: UserRule | Exception,
  at: KeyPath,
  findingsOf: Judge,
): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const list of ['stops', 'passes'] as const) {
    for (const example of examples[list]) {
      const isMet = (await findingsOf(example)).some(({ rule }) => rule === id);
      if (isMet === (list === 'stops')) continue;
      const message = `${id} ${isMet ? 'matches' : 'does not match'} \`${example}\`, which is listed under ${list}.`;
      faults.push({ rule: 'policy.example-fails', at: [...at, 'examples', list], message });
    }
  }
  return faults;
}

/** A `note` is often written in the hope of softening a built-in rule, which only an exception can do. */
async function drownedNote({ id, decision, examples }: UserRule, at: KeyPath, findingsOf: Judge): Promise<Fault[]> {
  if (decision !== 'note') return [];
  const stoppers = await Promise.all(
    examples.stops.map(async (example) => (await findingsOf(example)).find((found) => stops(found.decision))),
  );
  if (stoppers.length === 0 || stoppers.includes(undefined)) return [];
  return [{ rule: 'policy.shadowed', at, message: `${id} only notes what ${stoppers[0]?.rule} stops anyway.` }];
}
