import type { Cursor } from './cursor.js';
import { memberNode, nameNode, type Node } from './tree.js';

/** An import, as assignments of modules to names; undefined if the statement here is none. */
export function parseImport(cursor: Cursor): Node[] | undefined {
  if (cursor.speaks('python') && cursor.accept('import')) return pythonModules(cursor);
  // Not the `from` of `yield from` or `raise ... from`.
  const startsStatement = cursor.peek().startsLine || [';', ':'].includes(cursor.peek(-1).text);
  if (cursor.speaks('python') && startsStatement && cursor.accept('from')) return pythonNames(cursor);
  if (
    cursor.speaks('javascript') &&
    cursor.peek(1).text !== '(' &&
    cursor.peek(1).text !== '.' &&
    cursor.accept('import')
  ) {
    return javascriptNames(cursor);
  }
  if (cursor.speaks('ruby') && cursor.accept('include')) return [{ kind: 'use-all', name: cursor.next().text }];
  if (!cursor.speaks('perl', 'php') || !cursor.accept('use')) return undefined;
  cursor.skipTo();
  return [];
}

function binding(name: string, value: Node): Node {
  return { kind: 'assign', target: nameNode(name), value, declares: true };
}

function dottedName(cursor: Cursor): string {
  let name = cursor.next().text;
  while (cursor.accept('.')) name += `.${cursor.next().text}`;
  return name;
}

function pythonModules(cursor: Cursor): Node[] {
  const bindings: Node[] = [];
  do {
    const name = dottedName(cursor);
    if (cursor.accept('as')) bindings.push(binding(cursor.next().text, { kind: 'module', name }));
  } while (cursor.accept(','));
  return bindings;
}

function pythonNames(cursor: Cursor): Node[] {
  const name = dottedName(cursor);
  cursor.skipTo('import');
  cursor.accept('import');
  if (cursor.accept('*')) return [{ kind: 'use-all', name }];
  cursor.accept('(');
  const names = aliasedNames(cursor);
  cursor.accept(')');
  return names.map(([original, alias]) => binding(alias, memberNode({ kind: 'module', name }, original)));
}

function javascriptNames(cursor: Cursor): Node[] {
  const wholes: string[] = [];
  const members: [string, string][] = [];
  while (!cursor.done && !cursor.peek().literal && !cursor.at(';')) {
    const token = cursor.next();
    if (token.text === '{') members.push(...aliasedNames(cursor));
    else if (token.kind === 'name' && !['as', 'from', 'type'].includes(token.text)) wholes.push(token.text);
  }
  const [name] = cursor.next().literal?.parts ?? [];
  if (typeof name !== 'string') return [];
  const module: Node = { kind: 'module', name };
  return [
    ...wholes.map((alias) => binding(alias, module)),
    ...members.map(([original, alias]) => binding(alias, memberNode(module, original))),
  ];
}

/** `a, b as c`. */
function aliasedNames(cursor: Cursor): [original: string, alias: string][] {
  const names: [string, string][] = [];
  while (cursor.peek().kind === 'name') {
    const original = cursor.next().text;
    names.push([original, cursor.accept('as') ? cursor.next().text : original]);
    if (!cursor.accept(',')) break;
  }
  return names;
}
