import type { Node } from 'web-tree-sitter';
import { callable, children, COMMON_SHAPES, dropped, each, fields, inner, number, openLoop } from '../syntax/lower.js';
import { pairOf, string, update, type Lowering, type Shape } from '../syntax/lower.js';
import { make, NOTHING, part, type Syntax } from '../syntax/tree.js';
import { switchIf, type Declaration, type Language, type Place, type Switch } from './language.js';

const TEST_NAME = /^(Test|Fuzz)(?![a-z])/;
const OTHER_PLATFORM = /_(aix|android|dragonfly|ios|js|netbsd|plan9|solaris|wasm|windows)_test\.go$/;
const ZERO_VALUES: Record<string, Syntax> = {
  bool: make('constant', 'false'),
  string: make('string'),
  int: make('number', '0'),
};

const assignment: Shape = (node, lowering) => {
  if (!/^(=|)$/.test(lowering.text(node.childForFieldName('operator')))) return update(node, lowering);
  return make('assign', '', [lowering.field(node, 'left'), lowering.field(node, 'right')]);
};

const variable: Shape = fields('assign', ['name', 'value']);

const expressionList: Shape = (node, lowering) => {
  const items = lowering.children(node);
  return items.length === 1 ? items[0] : make('list', '', items);
};

const ifShape: Shape = (node, lowering) => {
  const branch = fields('if', ['condition', 'consequence', 'alternative'])(node, lowering) ?? NOTHING;
  return make('block', '', [lowering.field(node, 'initializer'), lowering.placed(node, branch)]);
};

const forShape: Shape = (node, lowering) => {
  const range = node.namedChild(0);
  if (range?.type !== 'range_clause') return openLoop(node, lowering);
  const variables = lowering.field(range, 'left');
  const pattern = variables.kind === 'list' ? part(variables, 1) : NOTHING;
  return make('loop', '', [pattern, lowering.field(range, 'right'), lowering.field(node, 'body')]);
};

/** A composite literal. Rows of a struct declared in place get their fields' names, and zero values for the rest. */
function composite(body: Node, type: Node | null, lowering: Lowering): Syntax {
  const elementType = type?.childForFieldName('element') ?? type?.childForFieldName('value') ?? null;
  const valueOf = (element: Node | null): Syntax => {
    const value = element?.namedChild(0);
    return value?.type === 'literal_value' ? composite(value, elementType, lowering) : lowering.lower(value);
  };
  const items = body.namedChildren
    .filter((element) => element.type !== 'comment')
    .map((element) =>
      element.type === 'keyed_element'
        ? pairOf(valueOf(element.childForFieldName('key')), valueOf(element.childForFieldName('value')))
        : valueOf(element),
    );
  const declared = elementType ? [] : structFields(type, lowering);
  const isKeyed = items[0]?.kind === 'pair';
  const pairs = declared.map(({ name, zero }, index) => {
    const given = isKeyed ? items.find((item) => item.text === name)?.parts[0] : items[index];
    return make('pair', name, [given ?? zero]);
  });
  const isRecord = isKeyed || pairs.length > 0;
  return lowering.placed(body, make(isRecord ? 'record' : 'list', '', pairs.length > 0 ? pairs : items));
}

function structFields(type: Node | null, lowering: Lowering): { name: string; zero: Syntax }[] {
  if (type?.type !== 'struct_type') return [];
  return (type.namedChild(0)?.namedChildren ?? []).flatMap((field) => {
    const zero = ZERO_VALUES[lowering.text(field.childForFieldName('type'))] ?? make('constant', 'null');
    return field.childrenForFieldName('name').map((name) => ({ name: lowering.text(name), zero }));
  });
}

export const go: Language = {
  grammar: () => 'go',
  shapes: {
    ...COMMON_SHAPES,
    ...each('function_declaration method_declaration func_literal', callable),
    ...each('interpreted_string_literal raw_string_literal rune_literal', string),
    ...each('short_var_declaration assignment_statement', assignment),
    ...each('var_spec const_spec', variable),
    ...each('var_declaration const_declaration var_spec_list', children('block')),
    ...each('inc_statement dec_statement', update),
    ...each('import_declaration package_clause', dropped),
    defer_statement: inner,
    int_literal: number,
    parameter_list: children('list'),
    parameter_declaration: (node, lowering) =>
      make(
        'other',
        'parameters',
        node.childrenForFieldName('name').map((name) => lowering.lower(name)),
      ),
    expression_list: expressionList,
    selector_expression: fields('member', ['operand'], 'field'),
    index_expression: fields('index', ['operand', 'index']),
    slice_expression: (node, lowering) =>
      make('index', '', [lowering.field(node, 'operand'), make('other', 'slice', lowering.children(node).slice(1))]),
    composite_literal: (node, lowering) =>
      composite(node.childForFieldName('body') ?? node, node.childForFieldName('type'), lowering),
    if_statement: ifShape,
    for_statement: forShape,
  },
  testSign: /^func Test\w*\(\w+ \*testing\.T\)/m,
  collects: (path) => path.endsWith('_test.go') && !/(^|\/)([._]|testdata\/)/.test(path) && !OTHER_PLATFORM.test(path),
  declares,
  fileSwitches: buildConstraint,
  expectedFirst: true,
};

function declares(code: Syntax, { source }: Place): Declaration | undefined {
  if (code.kind !== 'function' || code.text === 'TestMain') return undefined;
  if (/^Setup(Test|Suite)$/.test(code.text)) return { kind: 'hook', name: code.text, code };
  if (code.text.startsWith('Example')) {
    const isRun = /\/\/ *(unordered )?output:/i.test(source.slice(code.start, code.end));
    return { kind: 'test', name: code.text, code, switches: switchIf(!isRun, 'hidden', code) };
  }
  if (!/^(Test|Fuzz)/.test(code.text)) return undefined;
  return { kind: 'test', name: code.text, code, switches: switchIf(!TEST_NAME.test(code.text), 'hidden', code) };
}

/** A build constraint keeps a file out of a plain `go test`, unless each of its tags holds there anyway. */
function buildConstraint(_root: Syntax, source: string): Switch[] {
  const line = /^\/\/(?:go:build| \+build) (.+)$/m.exec(source.slice(0, source.search(/^package /m)));
  if (!line) return [];
  const tags = line[1]?.match(/!?[\w.]+/g) ?? [];
  const holds = (tag: string): boolean => /^(go1\.[1-4]?\d$|!(?!linux|unix|go1\.))/.test(tag);
  return switchIf(!tags.every(holds), 'skip', { ...NOTHING, start: line.index, end: line.index + line[0].length });
}
