import { callable, children, COMMON_SHAPES, dropped, each, fields, inner, number, pairOf } from '../syntax/lower.js';
import { string, template, update, type Shape } from '../syntax/lower.js';
import { chainOf, lastName, make, named, NOTHING, part, print, type Link, type Syntax } from '../syntax/tree.js';
import type { Declaration, Language, Place, Switch, Table } from './language.js';

const TESTS = /^[xf]?(it|test|specify)$/;
const GROUPS = /^[xf]?(describe|context|suite)$/;
const HOOKS = /^(before|after)(Each|All)?$|^setup$/;
const RUNNER_MODULES = /^(node:test|bun:test|vitest|mocha|@jest\/globals|@playwright\/test)$/;
/** What Mocha lets one chain after a test. */
const SETTERS = /^(timeout|retries|slow)$/;
const SKIPS = new Set(['skip', 'todo', 'failing', 'fails', 'fail', 'fixme']);
const MODIFIERS = new Set([
  ...SKIPS,
  ...'only each for skipIf runIf if concurrent sequential serial parallel'.split(' '),
]);

const shorthand: Shape = (node, lowering) => {
  const variable = make('name', lowering.text(node));
  return pairOf(variable, variable);
};

const parameter =
  (target: string, fallback: string): Shape =>
  (node, lowering) => {
    const [pattern, value] = [lowering.field(node, target), lowering.field(node, fallback)];
    return value === NOTHING ? pattern : make('assign', '', [pattern, value]);
  };

const classShape: Shape = (node, lowering) =>
  make('class', lowering.text(node.childForFieldName('name')), [NOTHING, lowering.field(node, 'body')]);

/** An import reads as the `require` that would do the same. */
const importShape: Shape = (node, lowering) => {
  const names = node.descendantsOfType('identifier').map((identifier) => lowering.lower(identifier));
  const module = make('call', '', [make('name', 'require'), lowering.field(node, 'source')]);
  return make('assign', '', [make('list', '', names), module]);
};

/** A tagged template is a call with one argument. */
const callShape: Shape = (node, lowering) => {
  const list = node.childForFieldName('arguments');
  const args = list?.type === 'arguments' ? lowering.children(list) : [lowering.lower(list)];
  return make('call', '', [lowering.field(node, 'function'), ...args]);
};

export const javascript: Language = {
  grammar: (path) => (path.endsWith('.tsx') ? 'tsx' : path.endsWith('ts') ? 'typescript' : 'javascript'),
  shapes: {
    ...COMMON_SHAPES,
    ...each('arrow_function function_expression function_declaration method_definition', callable),
    ...each('generator_function generator_function_declaration', callable),
    ...each('class class_declaration abstract_class_declaration', classShape),
    ...each('as_expression satisfies_expression non_null_expression', inner),
    ...each('lexical_declaration variable_declaration class_body export_statement', children('block')),
    ...each('object object_pattern', children('record')),
    ...each('shorthand_property_identifier shorthand_property_identifier_pattern', shorthand),
    ...each('required_parameter optional_parameter', parameter('pattern', 'value')),
    ...each('augmented_assignment_expression update_expression', update),
    ...each('type_annotation type_arguments empty_statement', dropped),
    assignment_pattern: parameter('left', 'right'),
    object_assignment_pattern: inner,
    pair_pattern: COMMON_SHAPES.pair ?? dropped,
    number,
    regex: string,
    template_string: template,
    import_statement: importShape,
    call_expression: callShape,
    new_expression: fields('call', ['constructor', '...arguments']),
    member_expression: fields('member', ['object'], 'property'),
    subscript_expression: (node, lowering) => {
      const [object, index] = [lowering.field(node, 'object'), lowering.field(node, 'index')];
      return index.kind === 'string' ? make('member', index.text, [object]) : make('index', '', [object, index]);
    },
    await_expression: children('await'),
    for_in_statement: fields('loop', ['left', 'right', 'body']),
    try_statement: fields('try', ['body', 'handler', 'finalizer']),
    catch_clause: fields('catch', ['types', 'body'], 'parameter'),
  },
  testSign: /^[ \t]*(describe|it|test)(\.\w+)*\(\s*['"`]/m,
  collects: (path) => /[._-](test|spec|cy)\.[cm]?[jt]sx?$|(^|\/)(__tests__|tests?|spec)\/|(^|\/)test[.-]/.test(path),
  declares,
  expectedFirst: false,
};

function declares(statement: Syntax, place: Place): Declaration | undefined {
  if (statement.kind !== 'call') return undefined;
  // `const it = test.skip` changes what every later `it` means.
  const callee = /^(name|if)$/.test(part(statement, 0).kind) ? place.resolve(part(statement, 0)) : NOTHING;
  const alias = callee.kind === 'if' ? asSkipIf(callee) : callee;
  const call =
    MODIFIERS.has(lastName(alias)) && alias.kind !== 'name'
      ? { ...statement, parts: statement.parts.with(0, alias) }
      : statement;
  const links = withoutNamespace(chainOf(call), place).filter(({ name }) => !SETTERS.test(name));
  const args = links.at(-1)?.args ?? [];
  const [first, ...modifiers] = links;
  const word = first?.name ?? '';
  const code = args.findLast((arg) => arg.kind === 'function') ?? args.slice(1).map(place.resolve).find(isFunction);
  if (HOOKS.test(word)) return code && { kind: 'hook', name: word, code };
  const kind = TESTS.test(word) ? 'test' : GROUPS.test(word) ? 'group' : undefined;
  const title = args[0];
  if (!kind || !title || modifiers.some(({ name }) => name !== '' && !MODIFIERS.has(name))) return undefined;
  if (!code && title.kind !== 'string') return undefined;
  const options = args.filter((arg) => arg.kind === 'record').flatMap((record) => record.parts);
  const switches = switchesOf(word, modifiers, options, statement);
  if (args.length === 1 && !code) switches.push({ kind: 'skip', at: statement });
  return {
    kind,
    name: title.kind === 'string' || title.kind === 'function' ? title.text : print(title),
    code: code ?? make('function', '', [NOTHING, make('block', '', args.slice(1))]),
    switches,
    tables: code && modifiers.flatMap((modifier) => tableOf(modifier, code, place)),
  };
}

/** `it.skip` for `require('node:test').it.skip`, `vitest.it.skip` and `globalThis.it.skip`. */
function withoutNamespace(links: Link[], place: Place): Link[] {
  const [first, ...rest] = links;
  if (!first) return links;
  const isInline = first.name === 'require' || first.name === 'import';
  const module = (isInline ? first.args?.[0]?.text : place.imports.get(first.name)) ?? '';
  // Playwright and node:test hang the rest of their API on `test`.
  const isNamespace = RUNNER_MODULES.test(module) || /^(test|Deno|global|globalThis)$/.test(first.name);
  if (isNamespace && [TESTS, GROUPS, HOOKS].some((word) => word.test(rest[0]?.name ?? '')))
    return withoutNamespace(rest, place);
  // This module is itself the `test` function.
  return isInline && module === 'node:test' ? [{ name: 'test', syntax: first.syntax }, ...rest] : links;
}

/** `ready ? it : it.skip` is `it.skipIf(!ready)`. */
function asSkipIf({ parts: [condition = NOTHING, ...choices] }: Syntax): Syntax {
  const skipped = choices.findIndex(
    (choice) => SKIPS.has(lastName(choice)) || /^x(it|test|describe)$/.test(choice.text),
  );
  if (skipped < 0) return NOTHING;
  const skipIf = make('member', 'skipIf', [choices[1 - skipped] ?? NOTHING]);
  return make('call', '', [skipIf, skipped === 0 ? condition : make('not', '', [condition])]);
}

function isFunction(syntax: Syntax): boolean {
  return syntax.kind === 'function';
}

function switchesOf(word: string, modifiers: Link[], options: Syntax[], at: Syntax): Switch[] {
  const switches: Switch[] = [];
  if (word.startsWith('x')) switches.push({ kind: 'skip', at });
  if (word.startsWith('f')) switches.push({ kind: 'focus', at });
  for (const { name, args = [] } of modifiers) {
    if (SKIPS.has(name)) switches.push({ kind: 'skip', at });
    if (name === 'only') switches.push({ kind: 'focus', at });
    if (name === 'skipIf') switches.push({ kind: 'skip', at, condition: args[0] });
    if (name === 'runIf' || name === 'if') switches.push({ kind: 'skip', at, condition: make('not', '', args) });
  }
  const [skip, only] = [named(options, ...SKIPS, 'ignore'), named(options, 'only')];
  if (skip) switches.push({ kind: 'skip', at, condition: skip });
  if (only) switches.push({ kind: 'focus', at, condition: only });
  return switches;
}

function tableOf({ name, args = [] }: Link, code: Syntax, place: Place): Table[] {
  if (!args[0] || (name !== 'each' && name !== 'for')) return [];
  const rows = args[0].text === 'template' ? templateRows(args[0]) : place.resolve(args[0]);
  const spreads = name === 'each' && rows.kind === 'list' && rows.parts.every((row) => row.kind === 'list');
  return [{ pattern: spreads ? part(code, 0) : part(part(code, 0), 0), rows }];
}

/** Jest's tagged table: a heading of names, then one substitution for each cell. */
function templateRows(table: Syntax): Syntax {
  const headings = part(table, 0).text.match(/\w+/g) ?? [];
  const cells = table.parts.slice(1).filter((piece) => piece.kind !== 'string' || piece.end > 0);
  const rows = Array.from({ length: cells.length / Math.max(1, headings.length) }, (_, row) => {
    const pairs = headings.map((key, column) => make('pair', key, [cells[row * headings.length + column] ?? NOTHING]));
    return make('record', '', pairs);
  });
  return make('list', '', rows);
}
