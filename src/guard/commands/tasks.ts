import { splitAssignment } from '../../shell/builtins.js';
import type { Call } from '../../shell/machine.js';
import { Options, wordsOf } from '../../shell/options.js';
import { childScope } from '../../shell/shells.js';
import type { Simulation } from '../world/simulation.js';
import { sourceOf } from './code.js';
import { inFolder, print, type Handlers } from './handler.js';

interface Recipe {
  needs: string[];
  lines: string[];
}

/** How a task runner's file is written. */
interface Dialect {
  files: string;
  /** Captures the names, and what they need first. */
  header: RegExp;
  /** Captures the name and the value. */
  assignment: RegExp;
  /** Captures a variable's name in one of its groups. */
  reference: RegExp;
}

const MAKE: Dialect = {
  files: 'GNUmakefile makefile Makefile',
  header: /^([^\s#:=][^#:=]*)::?(?!=)([^#=]*)(?:#.*)?$/,
  assignment: /^(?:export\s+)?([\w.-]+)\s*[:?+]*=\s*([^#]*)/,
  reference: /\$\$|\$\(([^()]*(?:\([^()]*\)[^()]*)?)\)|\$\{([^}]*)\}|\$([@<^*?])/g,
};

const JUST: Dialect = {
  files: 'justfile Justfile .justfile',
  header: /^@?([\w-]+)(?: [^:]*)?:(?!=)([^#]*)/,
  assignment: /^(?:export\s+)?([\w-]+)\s*:=\s*["']([^"']*)["']\s*$/,
  reference: /\{\{\s*([^{}]*?)\s*\}\}/g,
};

const MAX_EXPANSION_DEPTH = 5;

export const TASK_RUNNERS: Handlers = {
  'make gmake': (simulation, call) => runTasks(simulation, call, MAKE),
  just: (simulation, call) => runTasks(simulation, call, JUST),
};

/** Follows plain targets. Pattern rules, includes and computed names are left unread, like any other program's insides. */
function runTasks(simulation: Simulation, outer: Call, dialect: Dialect): void {
  const { holes, shell } = simulation;
  const options = new Options(outer.args, '-C -f --directory --file --justfile');
  print(simulation, outer);
  if (options.has('-n -q -l --dry-run --just-print --list --show --summary')) return;
  const call = inFolder(simulation, outer, options.value('-C --directory'));
  const file =
    options.value('-f --file --justfile') ??
    wordsOf(dialect.files).find((name) => shell.machine.kindOf(name, call) === 'file');
  const { recipes, variables } = parseTasks(
    file === undefined ? '' : (sourceOf(simulation, file, call)?.text ?? ''),
    dialect,
  );
  for (const [name, value] of options.operands.map(splitAssignment).filter((pair) => pair !== undefined))
    variables.set(name, value);

  const expand = (text: string, depth: number): string =>
    text.replace(dialect.reference, (source, ...groups: unknown[]) => {
      if (source === '$$') return '$';
      const value = variables.get(String(groups.find((group) => typeof group === 'string')));
      return value !== undefined && depth < MAX_EXPANSION_DEPTH ? expand(value, depth + 1) : holes.add({ source });
    });
  const done = new Set<string>();
  const run = (name: string): void => {
    const recipe = recipes.get(name);
    if (!recipe || done.has(name)) return;
    done.add(name);
    wordsOf(expand(recipe.needs.join(' '), 0)).forEach(run);
    const lines = recipe.lines[0]?.startsWith('#!') ? [recipe.lines.join('\n')] : recipe.lines;
    for (const line of lines)
      shell.spawn(expand(line, 0).replace(/^[@+-]+/, ''), {
        scope: childScope(call),
        frame: { ...call.frame, stored: true },
      });
  };
  const goals = options.operands.filter((operand) => !splitAssignment(operand) && !/^\d+$/.test(operand));
  const standard = variables.get('.DEFAULT_GOAL') ?? [...recipes.keys()].find((name) => !name.startsWith('.'));
  (goals.length > 0 ? goals : [standard ?? '']).forEach(run);
}

function parseTasks(text: string, dialect: Dialect): { recipes: Map<string, Recipe>; variables: Map<string, string> } {
  const recipes = new Map<string, Recipe>();
  const variables = new Map([
    ['MAKE', 'make'],
    ['RM', 'rm -f'],
    ['CURDIR', '.'],
  ]);
  let current: Recipe | undefined;
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const [, name, value = ''] = dialect.assignment.exec(line) ?? [];
    const [, targets, needs = ''] = dialect.header.exec(line) ?? [];
    if (/^\s+\S/.test(line)) current?.lines.push(line.trim());
    else if (name !== undefined)
      variables.set(name, line.includes('+=') ? `${variables.get(name) ?? ''} ${value.trim()}` : value.trim());
    else if (targets !== undefined) {
      const [first = '', ...inline] = needs.split(';');
      current = { needs: [first], lines: inline.length > 0 ? [inline.join(';')] : [] };
      for (const target of wordsOf(targets)) {
        const earlier = recipes.get(target);
        if (earlier) current.needs.push(...earlier.needs);
        if (earlier) current.lines.push(...earlier.lines);
        recipes.set(target, current);
      }
    }
  }
  return { recipes, variables };
}
