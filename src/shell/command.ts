import { singleQuoted } from '../core/text.js';
import { joined } from './control.js';
import { expandText, expandWord, runArithmetic } from './expand.js';
import type { Shell, Site } from './machine.js';
import { isListed } from './options.js';
import { redirected } from './redirect.js';
import { assign, either, type Flow, type Scope, type Variable } from './scope.js';
import type { Assignment, Command, SyntaxNode } from './syntax.js';

/** How many variables of one command are tried value by value. */
const MAX_FORKS = 3;
const FLAG = /(?:^|\s)-/;

/** A simple command. It is read once for each value of a variable that may hold its program, or flags for it. */
export function runCommand(shell: Shell, node: Command, site: Site, forks: number = 0): Flow {
  const [name, alternatives] = (forks < MAX_FORKS && decidingVariable(node, site.scope)) || [];
  if (name === undefined || !alternatives) return runWords(shell, node, site);
  const ends = alternatives.flatMap((items) => {
    const leave = shell.machine.enterBranch();
    const { ok, failed } = runCommand(shell, node, { ...site, scope: assign(site.scope, name, items) }, forks + 1);
    leave();
    return [ok, failed];
  });
  return { ...joined(shell, ends), doubtful: true };
}

function decidingVariable(node: Command, { variables }: Scope): [string, Variable['alternatives']] | undefined {
  // What these print is one text, whichever value went into it.
  if (!node.name || isListed('echo printf', node.name.value)) return undefined;
  for (const [name, { alternatives }] of variables) {
    if (!alternatives) continue;
    const isIn = ({ text }: { text: string }): boolean => text.includes(`$${name}`) || text.includes(`\${${name}`);
    const holdsFlags = alternatives.some((items) => items.some((item) => FLAG.test(item)));
    if (isIn(node.name) || (holdsFlags && node.args.some(isIn))) return [name, alternatives];
  }
  return undefined;
}

/** Assignments, words and redirections. */
function runWords(shell: Shell, node: Command, outer: Site): Flow {
  const site = { ...outer };
  const words = node.name ? expandWord(shell, node.name, site) : [];
  for (const arg of node.args) {
    if (arg.type === 'Word') {
      for (const field of expandWord(shell, arg, site)) words.push(field);
    } else {
      // An argument of `export`, `local` or `declare`, which then only sees the name.
      const alias = words[0] === 'alias' && arg.value.type === 'Word' ? arg.value : undefined;
      if (!alias) site.scope = applyAssignment(shell, arg, site);
      words.push(alias ? `${arg.name}=${expandText(shell, alias, site)}` : arg.name);
    }
  }
  const before = site.scope;
  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  for (const assignment of assignments) {
    site.scope = applyAssignment(shell, assignment, site, words.length > 0 ? true : undefined);
  }
  const flow = redirected(shell, node.redirects, site, (inner) => {
    const [name, ...args] = words;
    // `$(< file)` is the file's text.
    if (name === undefined && !node.name && assignments.length === 0 && inner.frame.stdin !== site.frame.stdin) {
      inner.frame.out(inner.frame.stdin ?? '');
    }
    if (name === undefined) return either(inner.scope);
    const definition = inner.scope.functions.get(name);
    if (definition === undefined) return shell.invoke(words, inner);
    if (typeof definition !== 'string') return callFunction(shell, definition, args, inner);
    const functions = new Map(inner.scope.functions);
    functions.delete(name);
    shell.evaluate([definition, ...args.map(singleQuoted)].join(' '), {
      ...inner,
      scope: { ...inner.scope, functions },
    });
    return either(inner.scope);
  });
  if (words.length === 0 || assignments.length === 0) return flow;
  return restoring(
    flow,
    before,
    assignments.map(({ name }) => name),
  );
}

function applyAssignment(
  shell: Shell,
  { name, value, append, index }: Assignment,
  site: Site,
  exported?: boolean,
): Scope {
  runArithmetic(shell, index, site);
  const old = site.scope.variables.get(name)?.items ?? [];
  if (value.type === 'ArrayValue') {
    // The keys of an associative array are not kept, so a key may give any of its values.
    const items = value.elements
      .flatMap((element) => expandWord(shell, element, site))
      .map((item) => item.replace(/^\[[^\]]*\]=/, ''));
    return assign(site.scope, name, append ? [...old, ...items] : items, exported);
  }
  const text = expandText(shell, value, site);
  const position = index && /^\d+$/.test(index.text) ? Number(index.text) : old.length;
  if (index) return assign(site.scope, name, old.toSpliced(position, 1, text), exported);
  return assign(site.scope, name, [append ? (old[0] ?? '') + text : text], exported);
}

function callFunction(shell: Shell, body: SyntaxNode, args: readonly string[], { scope, frame }: Site): Flow {
  const jumps = { ...frame.jumps, return: [] };
  const flow = shell.execute(body, { scope: assign(scope, '@', args), frame: { ...frame, jumps } });
  const ended = jumps.return.length === 0 ? flow : joined(shell, [flow.ok, flow.failed, ...jumps.return]);
  return restoring(ended, scope, ['@', ...localsOf(body)]);
}

/** The names that a function declares at its top level. */
function localsOf(body: SyntaxNode): string[] {
  const statements = body.type === 'BraceGroup' ? body.body.commands : [];
  return statements.flatMap(({ command }) =>
    command.type === 'Command' && isListed('local declare typeset', command.name?.value)
      ? command.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.name))
      : [],
  );
}

/** Gives the named variables back the values that they had `before`. */
function restoring(flow: Flow, before: Scope, names: readonly string[]): Flow {
  const restore = (scope: Scope | undefined): Scope | undefined => {
    if (!scope) return undefined;
    const variables = new Map(scope.variables);
    for (const name of names) {
      const old = before.variables.get(name);
      if (old) variables.set(name, old);
      else variables.delete(name);
    }
    return { ...scope, variables };
  };
  const ok = restore(flow.ok);
  return { ...flow, ok, failed: flow.failed === flow.ok ? ok : restore(flow.failed) };
}
