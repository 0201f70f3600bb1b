import { splitAssignment } from '../../shell/builtins.js';
import type { Call } from '../../shell/machine.js';
import { Options, wordsOf } from '../../shell/options.js';
import { environmentOf } from '../../shell/scope.js';
import { childScope } from '../../shell/shells.js';
import type { Simulation } from '../world/simulation.js';
import { runsDownload, sourceOf } from './code.js';
import { inFolder, print, type Handlers } from './handler.js';

interface Recipe {
  /** Just's, each as `name` or `name=default`. */
  parameters: string[];
  needs: string[];
  lines: string[];
}

/** How a task runner's file is written. */
interface Dialect {
  files: string;
  /** Captures the names, their parameters, and what they need first. */
  header: RegExp;
  /** Captures the name and the value. */
  assignment: RegExp;
  /** Captures a variable's name in one of its groups. */
  reference: RegExp;
}

const MAKE: Dialect = {
  files: 'GNUmakefile makefile Makefile',
  header: /^([^\s#:=][^#:=]*)()::?(?!=)([^#=]*)(?:#.*)?$/,
  assignment: /^(?:export\s+)?([\w.-]+)\s*[:?+]*=\s*([^#]*)/,
  reference: /\$\$|\$\(([^()]*(?:\([^()]*\)[^()]*)?)\)|\$\{([^}]*)\}|\$([@<^*?])/g,
};

const JUST: Dialect = {
  files: 'justfile Justfile .justfile',
  header: /^@?([\w-]+)( [^:]*)?:(?!=)([^#]*)/,
  assignment: /^(?:export\s+)?([\w-]+)\s*:=\s*["']([^"']*)["']\s*$/,
  reference: /\{\{\s*([^{}]*?)\s*\}\}/g,
};

/** Other makefiles, which are read one level deep. It captures their names. */
const INCLUDE = /^-?include +([\w./ -]+\.mk)\r?$/gm;

const MAX_EXPANSION_DEPTH = 5;

export const TASK_RUNNERS: Handlers = {
  'make gmake': (simulation, call) => runTasks(simulation, call, MAKE),
  just: (simulation, call) => runTasks(simulation, call, JUST),
};

/** Follows plain targets. Pattern rules and computed names are left unread, like any other program's insides. */
function runTasks(simulation: Simulation, outer: Call, dialect: Dialect): void {
  const { holes, shell } = simulation;
  const options = new Options(outer.args, '-C -f --directory --file --justfile');
  print(simulation, outer);
  if (options.has('-n -q -l --dry-run --just-print --list --show --summary')) return;
  const call = inFolder(simulation, outer, options.value('-C --directory'));
  const file =
    options.value('-f --file --justfile') ??
    wordsOf(dialect.files).find((name) => shell.machine.kindOf(name, call) === 'file');
  const textOf = (word: string): string =>
    word === '-' ? (call.frame.stdin ?? '') : (sourceOf(simulation, word, call)?.text ?? '');
  const text = file === undefined ? '' : textOf(file);
  if (holes.isAllUnknown(text) && runsDownload(simulation, text)) return;
  const { recipes, variables } = parseTasks(
    text.replace(INCLUDE, (_, names: string) => wordsOf(names).map(textOf).join('\n')),
    dialect,
  );
  for (const [name, value] of environmentOf(call.scope))
    if (!variables.has(name) || text.includes(`${name} ?=`)) variables.set(name, value);
  for (const [name, value] of options.operands.map(splitAssignment).filter((pair) => pair !== undefined))
    variables.set(name, value);

  const expand = (line: string, depth: number): string =>
    line.replace(dialect.reference, (source, ...groups: unknown[]) => {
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
  if (goals.length === 0) run(standard ?? '');
  for (let goal = goals.shift(); goal !== undefined; goal = goals.shift()) {
    // The words after a recipe's name are its arguments.
    for (const parameter of recipes.get(goal)?.parameters ?? []) {
      const [name = '', fallback] = parameter.replace(/^[*+$]|["']/g, '').split('=');
      const value = /^[*+]/.test(parameter) ? goals.splice(0).join(' ') : goals.shift();
      if (value || fallback !== undefined) variables.set(name, value || (fallback ?? ''));
    }
    run(goal);
  }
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
    const [, targets, parameters = '', needs = ''] = dialect.header.exec(line) ?? [];
    if (/^\s+\S/.test(line)) current?.lines.push(line.trim());
    else if (name !== undefined)
      variables.set(name, line.includes('+=') ? `${variables.get(name) ?? ''} ${value.trim()}` : value.trim());
    else if (targets !== undefined) {
      const [first = '', ...inline] = needs.split(';');
      current = {
        parameters: parameters.match(/\S+/g) ?? [],
        needs: [first],
        lines: inline.length > 0 ? [inline.join(';')] : [],
      };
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
