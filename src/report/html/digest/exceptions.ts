import path from 'node:path';
import { stringify } from 'smol-toml';
import * as v from 'valibot';
import { shellAction, type Action } from '../../../core/action.js';
import type { CallEvent } from '../../../core/event.js';
import { printable, shellQuote } from '../../../core/text.js';
import { judge } from '../../../guard/judge.js';
import { CONTROL_RULES } from '../../../guard/rules/controls.js';
import { lintPolicy } from '../../../guard/user-rules/lint/index.js';
import { isWithin } from '../../../platform/files.js';
import type { Project } from '../../../platform/project.js';
import { enforcedPolicy } from '../../../policy/load.js';
import { ExceptionSchema, type Exception } from '../../../policy/rules-schema.js';
import type { Policy } from '../../../policy/schema.js';
import { isAlwaysApproved, type Habit } from './questions.js';

type Reach = Partial<Pick<Exception, 'commands' | 'paths' | 'tools'>>;

/** A way to name an approved call in an exception, and an example that stands for the call. */
interface Draft {
  reach: Reach;
  example: string;
  action: Action;
}

interface Bench {
  project: Project;
  policy: Policy;
  rule: string;
}

const MAX = { rules: 5, calls: 5, commandsInCall: 8 };

/** Text that a pattern would read as more than itself, or that the ledger has cut short. */
const NOT_LITERAL = { command: /[*|$`\\…]|\.\.\./, path: /[*?[\]{}()!|\\…]/ };

/** Drafts an exception for each rule that is always approved, and keeps only what the guard and the linter accept. */
export async function withExceptions(project: Project, habits: readonly Habit[]): Promise<Habit[]> {
  const wanted = habits.filter((habit) => isAlwaysApproved(habit) && !guardsTheControls(habit)).slice(0, MAX.rules);
  const result: Habit[] = [];
  for (const habit of habits)
    result.push(wanted.includes(habit) ? { ...habit, exception: await exceptionFor(project, habit) } : habit);
  return result;
}

/** Lifting one of these would let the agent loosen everything else. */
function guardsTheControls({ rule }: Habit): boolean {
  return Object.hasOwn(CONTROL_RULES, rule);
}

async function exceptionFor(project: Project, { rule, calls }: Habit): Promise<Habit['exception']> {
  const bench = { project, policy: enforcedPolicy(project).policy, rule };
  const drafts: Draft[] = [];
  let spares = 0;
  for (const { call, times } of calls.slice(0, MAX.calls)) {
    for (const draft of draftsOf(call, project.root)) {
      if (!(await lifts(bench, draft))) continue;
      drafts.push(draft);
      spares += times;
      break;
    }
  }
  const reach = (['commands', 'paths', 'tools'] as const)
    .map((key) => [key, [...new Set(drafts.flatMap((draft) => draft.reach[key] ?? []))]] as const)
    .filter(([, patterns]) => patterns.length > 0);
  const fields = { rule, reason: `Approved ${spares} times, and never refused.`, ...Object.fromEntries(reach) };
  const passes = [...new Set(drafts.map(({ example }) => example))];
  const toml = `${stringify({ exceptions: [fields] })}examples.${stringify({ passes })}`;
  const isSound = spares > 0 && (await lintPolicy(toml, project, bench.policy.rules)).length === 0;
  return isSound ? { toml, spares } : undefined;
}

/** Narrowest first. A wrong guess does no harm, since each is tried on the guard. */
function draftsOf({ tool, text = '' }: CallEvent, cwd: string): Draft[] {
  if (printable(text) !== text) return [];
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (server && name) {
    const action: Action = { tool, input: {}, cwd, operations: [{ kind: 'mcp', server, tool: name, input: {} }] };
    const tools = [`${server}/${name}`];
    return NOT_LITERAL.command.test(tool) ? [] : [{ reach: { tools }, example: `mcp:${server}/${name}`, action }];
  }
  const shellDraft = (reach: Reach, example: string): Draft => ({ reach, example, action: shellAction(example, cwd) });
  const file = text.slice(tool.length + 1);
  if (text.startsWith(`${tool} `) && path.isAbsolute(file)) {
    // Without the dot, a bare name would match at any depth.
    const glob = isWithin(cwd, file) ? `./${path.relative(cwd, file).replaceAll(path.sep, '/')}` : file;
    const examples = NOT_LITERAL.path.test(glob) ? [] : [`cat ${shellQuote(glob)}`, `echo > ${shellQuote(glob)}`];
    return examples.map((example) => shellDraft({ paths: [glob] }, example));
  }
  const commands = text
    .replace(/\s\d?>&?\s*(?:\d\b|\/dev\/null)/g, '')
    .split(/&&|\|\||[;|\n]/)
    .map((command) => command.trim())
    .filter((command) => command && !NOT_LITERAL.command.test(command))
    .slice(0, MAX.commandsInCall);
  return commands.map((command) => shellDraft({ commands: [command] }, text));
}

/** The work that the call put at risk may be gone by now, so the guard is also asked without the disk. */
async function lifts({ project, policy, rule }: Bench, { reach, action }: Draft): Promise<boolean> {
  const exception = v.safeParse(ExceptionSchema, { rule, reason: 'A trial.', ...reach });
  if (!exception.success) return false;
  const loosened = { ...policy, exceptions: [...policy.exceptions, exception.output] };
  for (const stateUnknown of [false, true]) {
    const asks = async (under: Policy): Promise<boolean> =>
      (await judge(action, { project, policy: under, stateUnknown })).findings.some(
        (found) => found.rule === rule && found.decision === 'ask',
      );
    if (await asks(policy)) return !(await asks(loosened));
  }
  return false;
}
