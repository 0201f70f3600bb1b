import type { Node } from 'web-tree-sitter';
import { callable, children, COMMON_SHAPES, dropped, each, fields, inner, only, pair } from '../syntax/lower.js';
import { string, update, type Lowering, type Shape } from '../syntax/lower.js';
import { argumentsOf, callOf, descendants, lastName, make, NOTHING, part, print } from '../syntax/tree.js';
import type { Syntax } from '../syntax/tree.js';
import { switchIf, type Declaration, type Language, type Switch, type Table } from './language.js';

const TEST_ATTRIBUTES = /^(\w*test|test_case|quickcheck)$/;
const WRAPPER = 'fn f(){f(';

/** The grammar leaves the arguments of macros and attributes as tokens, so they are parsed again as a call's. */
function argumentsIn(tokens: Node | null | undefined, lowering: Lowering): Syntax[] {
  if (!tokens) return [];
  const code = `${WRAPPER}${lowering.text(tokens).slice(1, -1)}\n)}`;
  const wrapper = lowering.fragment(code, tokens.startIndex + 1 - WRAPPER.length);
  const call = descendants(wrapper).find((syntax) => syntax.kind === 'call' && lastName(syntax) === 'f');
  return call ? argumentsOf(call) : [make('other', lowering.text(tokens).replace(/\s+/g, ''))];
}

const macro: Shape = (node, lowering) => {
  const name = lastName(lowering.field(node, 'macro'));
  const args = argumentsIn(node.lastNamedChild, lowering);
  return name === 'vec' ? make('list', '', args) : callOf(name, args);
};

const attribute: Shape = (node, lowering) => {
  const args = argumentsIn(node.childForFieldName('arguments'), lowering);
  return make('call', '', [lowering.lower(node.namedChild(0)), ...args]);
};

/** Attributes are siblings of the item that they belong to. */
function withAttributes(items: readonly Syntax[]): Syntax[] {
  let marks: Syntax[] = [];
  return items.flatMap((item) => {
    if (item.text === 'attribute_item') {
      marks.push(part(item, 0));
      return [];
    }
    const marked = marks.length > 0 && item !== NOTHING ? Object.assign(item, { marks }) : item;
    marks = [];
    return [marked];
  });
}

const items: Shape = (node, lowering) => make('block', '', withAttributes(lowering.children(node)));

const letShape: Shape = (node, lowering) => {
  const [pattern, value] = [lowering.field(node, 'pattern'), lowering.field(node, 'value')];
  const otherwise = lowering.field(node, 'alternative');
  if (otherwise === NOTHING) return make('assign', '', [pattern, value]);
  return make('if', '', [make('not', '', [callOf('matches', [value, pattern])]), otherwise]);
};

export const rust: Language = {
  grammar: () => 'rust',
  shapes: {
    ...COMMON_SHAPES,
    ...each('source_file declaration_list block', items),
    ...each('function_item closure_expression', callable),
    ...each('string_literal raw_string_literal char_literal', string),
    ...each('array_expression tuple_expression', children('list')),
    ...each('reference_expression type_cast_expression', only('value')),
    ...each('try_expression reference_pattern mut_pattern', inner),
    ...each('use_declaration mutable_specifier', dropped),
    mod_item: fields('class', ['bases', 'body'], 'name'),
    boolean_literal: (node, lowering) => make('constant', lowering.text(node)),
    identifier: (node, lowering) =>
      lowering.text(node) === 'None' ? make('constant', 'null') : make('name', lowering.text(node)),
    parameter: only('pattern'),
    generic_function: only('function'),
    scoped_identifier: fields('member', ['path'], 'name'),
    field_expression: fields('member', ['value'], 'field'),
    index_expression: children('index'),
    await_expression: children('await'),
    struct_expression: fields('record', ['...body']),
    field_initializer: pair('field', 'value'),
    macro_invocation: macro,
    attribute,
    ...each('const_item static_item', fields('assign', ['name', 'value'])),
    let_declaration: letShape,
    let_condition: (node, lowering) =>
      callOf('matches', [lowering.field(node, 'value'), lowering.field(node, 'pattern')]),
    compound_assignment_expr: update,
    for_expression: fields('loop', ['pattern', 'value', 'body']),
  },
  testSign: /#\[(\w+::)?\w*test\b|#\[cfg\(test\)\]/,
  collects: (path) => !/(^|\/)(examples|benches)\//.test(path),
  declares,
  fileSwitches: (root) =>
    root.parts.filter((item) => item.text === 'inner_attribute_item').flatMap((item) => skipOf(part(item, 0))),
  expectedFirst: false,
};

function declares(code: Syntax): Declaration | undefined {
  const marks = code.marks ?? [];
  const switches = marks.flatMap(skipOf);
  if (code.kind === 'class') return { kind: 'group', name: code.text, code, switches };
  if (code.kind !== 'function' || !marks.some((mark) => TEST_ATTRIBUTES.test(lastName(mark)))) return undefined;
  const panics = marks.find((mark) => lastName(mark) === 'should_panic');
  const raises = panics && argumentsOf(panics).map((expected) => part(expected, 1));
  return { kind: 'test', name: code.text, code, switches, tables: tableOf(marks, code), raises };
}

function skipOf(mark: Syntax): Switch[] {
  const [condition = NOTHING, ...attributes] = argumentsOf(mark);
  if (lastName(mark) === 'cfg_attr' && attributes.some((added) => print(added).includes('ignore'))) {
    return [{ kind: 'skip', at: mark, condition }];
  }
  if (lastName(mark) !== 'cfg') return switchIf(lastName(mark) === 'ignore', 'skip', mark);
  return print(condition) === 'test' ? [] : [{ kind: 'skip', at: mark, condition: make('not', '', [condition]) }];
}

/** The `#[case(..)]` rows of rstest and the `#[test_case(..)]` rows of test-case. */
function tableOf(marks: readonly Syntax[], code: Syntax): Table[] {
  const rows = marks
    .filter((mark) => /^(case\b|test_case\()/.test(print(mark)))
    .map((mark): Syntax => ({ ...mark, kind: 'list', parts: argumentsOf(mark) }));
  if (rows.length === 0) return [];
  return [{ pattern: make('list', '', withAttributes(part(code, 0).parts)), rows: make('list', '', rows) }];
}
