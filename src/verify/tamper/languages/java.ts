import type { Node } from 'web-tree-sitter';
import { callable, children, COMMON_SHAPES, dropped, each, fields, inner, number, only } from '../syntax/lower.js';
import { arm, pair, string, update, type Lowering, type Shape } from '../syntax/lower.js';
import { argumentsOf, callOf, descendants, lastName, make, named, NOTHING, part } from '../syntax/tree.js';
import type { Syntax } from '../syntax/tree.js';
import { switchIf, type Declaration, type Language, type Place, type Switch } from './language.js';

const TEST_ANNOTATIONS = /Test$|^(TestFactory|TestTemplate|Property|Theory)$/;

function annotationsOf(node: Node, lowering: Lowering): Syntax[] {
  const modifiers = node.namedChild(0);
  if (modifiers?.type !== 'modifiers') return [];
  const keywords = modifiers.children.filter((child) => !child.isNamed).map((child) => make('name', child.type));
  return [...lowering.children(modifiers), ...keywords];
}

const method: Shape = (node, lowering) =>
  Object.assign(callable(node, lowering) ?? make('block'), { marks: annotationsOf(node, lowering) });

const classShape: Shape = (node, lowering) => ({
  ...make('class', lowering.text(node.childForFieldName('name')), [
    make('list', '', lowering.children(node.childForFieldName('superclass'))),
    lowering.field(node, 'body'),
  ]),
  marks: annotationsOf(node, lowering),
});

const invocation: Shape = (node, lowering) => {
  const [object, name] = [lowering.field(node, 'object'), lowering.field(node, 'name')];
  const callee = object === NOTHING ? name : make('member', name.text, [object]);
  return make('call', '', [callee, ...lowering.children(node.childForFieldName('arguments'))]);
};

const catchShape: Shape = (node, lowering) => {
  const parameter = node.namedChild(0);
  const types = make('list', '', lowering.children(parameter?.descendantsOfType('catch_type')[0]));
  return make('catch', lowering.text(parameter?.childForFieldName('name')), [types, lowering.field(node, 'body')]);
};

const declarators: Shape = (node, lowering) =>
  make(
    'block',
    '',
    node.childrenForFieldName('declarator').map((declarator) => lowering.lower(declarator)),
  );

export const java: Language = {
  grammar: () => 'java',
  shapes: {
    ...COMMON_SHAPES,
    ...each('decimal_integer_literal decimal_floating_point_literal hex_integer_literal', number),
    ...each('string_literal character_literal', string),
    ...each('array_initializer element_value_array_initializer', children('list')),
    ...each('array_creation_expression cast_expression', only('value')),
    ...each('annotation marker_annotation', fields('call', ['name', '...arguments'])),
    ...each('local_variable_declaration field_declaration', declarators),
    ...each('class_literal generic_type', inner),
    ...each('import_declaration package_declaration', dropped),
    ...each(
      'switch_rule switch_block_statement_group',
      arm((node) => node.namedChildren.filter(({ type }) => type === 'switch_label')),
    ),
    class_declaration: classShape,
    class_body: children('block'),
    method_declaration: method,
    lambda_expression: callable,
    formal_parameter: only('name'),
    method_invocation: invocation,
    object_creation_expression: (node, lowering) =>
      make('call', '', [
        lowering.field(node, 'type'),
        ...lowering.children(node.childForFieldName('arguments')),
        ...lowering.children(node.lastNamedChild?.type === 'class_body' ? node.lastNamedChild : null),
      ]),
    field_access: (node, lowering) => {
      const boxed = /^Boolean\.(TRUE|FALSE)$/.exec(lowering.text(node))?.[1];
      return boxed ? make('constant', boxed.toLowerCase()) : fields('member', ['object'], 'field')(node, lowering);
    },
    scoped_identifier: fields('member', ['scope'], 'name'),
    array_access: fields('index', ['array', 'index']),
    element_value_pair: pair('key', 'value'),
    update_expression: update,
    assert_statement: (node, lowering) => callOf('assert', lowering.children(node)),
    enhanced_for_statement: fields('loop', ['name', 'value', 'body']),
    try_statement: children('try'),
    try_with_resources_statement: (node, lowering) => {
      const parts = lowering.children(node);
      return make('try', '', [make('block', '', parts.slice(0, 2)), ...parts.slice(2)]);
    },
    catch_clause: catchShape,
  },
  testSign: /^[ \t]*@(Parameterized)?Test\b/m,
  collects: (path) => /(^|\/)(Test[^/]*|[^/]*(Tests?|TestCase|IT))\.java$/.test(path) && !path.includes('src/main/'),
  declares,
  expectedFirst: true,
};

function declares(code: Syntax, place: Place): Declaration | undefined {
  const marks = code.marks ?? [];
  const has = (word: RegExp): boolean => marks.some((mark) => word.test(lastName(mark)));
  const switches = marks.flatMap(skipOf);
  if (code.kind === 'class') {
    const isStranded =
      has(/^abstract$/) && !/Abstract|Base|Contract/.test(code.text) && !place.source.includes(`extends ${code.text}`);
    const isLeftOut = isStranded || (place.group !== undefined && !has(/^(Nested|static)$/));
    return { kind: 'group', name: code.text, code, switches: [...switches, ...switchIf(isLeftOut, 'hidden', code)] };
  }
  if (code.kind !== 'function') return undefined;
  if (has(/^Before(Each|All|Class|Method)?$/)) return { kind: 'hook', name: code.text, code };
  const test = marks.find((mark) => TEST_ANNOTATIONS.test(lastName(mark)));
  if (!test && !(code.text.startsWith('test') && /extends TestCase\b/.test(place.source))) return undefined;
  const error = named(argumentsOf(test ?? NOTHING), 'expected', 'expectedExceptions');
  const sources = marks.map((mark) => rowsOf(mark, code, place)).filter((rows) => rows !== undefined);
  const rows =
    sources.find((source) => source.kind !== 'list') ??
    make(
      'list',
      '',
      sources.flatMap((list) => list.parts),
    );
  return {
    kind: 'test',
    name: code.text,
    code,
    switches: [...switches, ...switchIf(has(/^(private|static)$/), 'hidden', code)],
    tables: sources.length > 0 ? [{ pattern: part(code, 0), rows }] : [],
    raises: error && [error],
  };
}

function skipOf(mark: Syntax): Switch[] {
  const word = lastName(mark);
  if (/^(Disabled|Enabled)\w/.test(word)) return [{ kind: 'skip', at: mark, condition: mark }];
  const isOff = word === 'Disabled' || word === 'Ignore' || named(argumentsOf(mark), 'enabled')?.text === 'false';
  return switchIf(isOff, 'skip', mark);
}

/** The rows that one of JUnit's `@…Source` annotations gives. */
function rowsOf(mark: Syntax, test: Syntax, { group }: Place): Syntax | undefined {
  const word = lastName(mark);
  if (!word.endsWith('Source')) return undefined;
  const values = descendants(mark).filter(({ kind }) => ['string', 'number', 'constant'].includes(kind));
  const row = (at: Syntax, cells: readonly Syntax[]): Syntax => ({ ...at, kind: 'list', text: '', parts: cells });
  if (word === 'ValueSource')
    return make(
      'list',
      '',
      values.map((value) => row(value, [value])),
    );
  if (word === 'CsvSource') {
    const lines = values.flatMap((value) =>
      value.text
        .trim()
        .split('\n')
        .map((line) => row(value, cellsOf(line))),
    );
    return make('list', '', lines);
  }
  const provider = part(group?.code ?? NOTHING, 1).parts.find(
    (member) => member !== test && member.text === (values[0] ?? test).text,
  );
  const calls = descendants(provider ?? NOTHING).filter(
    (call) => call.kind === 'call' && /^(arguments|Arguments)$/.test(part(part(call, 0), 0).text || lastName(call)),
  );
  return calls.length > 0
    ? make(
        'list',
        '',
        calls.map((call) => row(call, argumentsOf(call))),
      )
    : mark;
}

/** Splits a row of `@CsvSource` at each comma or bar that is outside single quotes. */
function cellsOf(line: string): Syntax[] {
  return line.split(/[,|](?=(?:[^']*'[^']*')*[^']*$)/).map((padded) => {
    const cell = padded.trim();
    if (cell === 'true' || cell === 'false' || cell === '') return make('constant', cell || 'null');
    return Number.isNaN(Number(cell))
      ? make('string', cell.replace(/^'|'$/g, ''))
      : make('number', String(Number(cell)));
  });
}
