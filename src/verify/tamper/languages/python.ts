import { binaryOf, callable, children, COMMON_SHAPES, dropped, each, fields, inner, name } from '../syntax/lower.js';
import { arm, pair, update, type Shape } from '../syntax/lower.js';
import { argumentsOf, callOf, descendants, dottedName, lastName, make, named, NOTHING } from '../syntax/tree.js';
import { part, type Syntax } from '../syntax/tree.js';
import { switchIf, type Declaration, type Language, type Place, type Switch, type Table } from './language.js';

const HOOKS = /^(async)?(setUp|SetUp|setup)(Class|Module|_method|_class|_function|_module)?$/;

/** Marks the value of a fixture that has `params`. */
const ROWS = 'each of';

const comparison: Shape = (node, lowering) => {
  const operands = lowering.children(node);
  return node
    .childrenForFieldName('operators')
    .map((operator, index) => binaryOf(operator.type, operands[index] ?? NOTHING, operands[index + 1] ?? NOTHING))
    .reduce((left, right) => binaryOf('&&', left, right));
};

const ifShape: Shape = (node, lowering) => {
  const otherwise = node.childrenForFieldName('alternative').reduceRight((rest, clause) => {
    if (clause.type === 'else_clause') return lowering.lower(clause);
    return make('if', '', [lowering.field(clause, 'condition'), lowering.field(clause, 'consequence'), rest]);
  }, NOTHING);
  return make('if', '', [lowering.field(node, 'condition'), lowering.field(node, 'consequence'), otherwise]);
};

const exceptShape: Shape = (node, lowering) => {
  const caught = lowering.field(node, 'value');
  const [types, variable] = caught.kind === 'assign' ? [part(caught, 1), part(caught, 0).text] : [caught, ''];
  const list = types.kind === 'list' || types === NOTHING ? types : make('list', '', [types]);
  return make('catch', variable, [list, lowering.children(node).at(-1) ?? NOTHING]);
};

const decorated: Shape = (node, lowering) => {
  const parts = lowering.children(node);
  return Object.assign(parts.pop() ?? make('block'), { marks: parts });
};

/** An import reads as the `require` that would do the same. */
const importShape: Shape = (node, lowering) => {
  const names = node
    .childrenForFieldName('name')
    .map((item) => lowering.lower(item.childForFieldName('alias') ?? item));
  const module = make('string', lowering.text(node.childForFieldName('module_name') ?? node.namedChild(0)));
  return make('assign', '', [make('list', '', names), callOf('require', [module])]);
};

export const python: Language = {
  grammar: () => 'python',
  shapes: {
    ...COMMON_SHAPES,
    ...each('function_definition lambda', callable),
    ...each('expression_list pattern_list set with_clause', children('list')),
    ...each('decorator with_item as_pattern_target typed_parameter', inner),
    ...each('default_parameter typed_default_parameter named_expression', fields('assign', ['name', 'value'])),
    ...each('import_statement import_from_statement', importShape),
    ...each('pass_statement ellipsis', dropped),
    dotted_name: name,
    decorated_definition: decorated,
    class_definition: (node, lowering) =>
      make('class', lowering.text(node.childForFieldName('name')), [
        make('list', '', lowering.children(node.childForFieldName('superclasses'))),
        lowering.field(node, 'body'),
      ]),
    call: fields('call', ['function', '...arguments']),
    attribute: fields('member', ['object'], 'attribute'),
    subscript: fields('index', ['value', 'subscript']),
    slice: children('other', 'slice'),
    keyword_argument: pair('name', 'value'),
    dictionary: children('record'),
    await: children('await'),
    comparison_operator: comparison,
    augmented_assignment: update,
    as_pattern: (node, lowering) => make('assign', '', lowering.children(node).toReversed()),
    assert_statement: (node, lowering) => callOf('assert', lowering.children(node)),
    case_clause: arm((node) => node.namedChildren.filter(({ type }) => type === 'case_pattern')),
    conditional_expression: (node, lowering) => {
      const [consequence = NOTHING, condition = NOTHING, alternative = NOTHING] = lowering.children(node);
      return make('if', '', [condition, consequence, alternative]);
    },
    if_statement: ifShape,
    for_statement: fields('loop', ['left', 'right', 'body']),
    try_statement: children('try'),
    except_clause: exceptShape,
    with_statement: children('with'),
  },
  // Source has functions such as `test_connection` too, so an assertion must follow within the function.
  testSign: /^([ \t]*)(async )?def test.*\n(\1[ \t].*\n|\n){0,50}?\1[ \t]+(assert|self\.assert|with pytest)/m,
  collects: (path) => /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/.test(path),
  declares,
  fileSwitches: switchesIn,
  expectedFirst: false,
};

function declares(code: Syntax, place: Place): Declaration | undefined {
  if (code.kind !== 'class' && code.kind !== 'function') return undefined;
  const marks = (code.marks ?? []).map((mark) => ({ ...place.resolve(mark), start: mark.start, end: mark.end }));
  const fixture = marks.find((mark) => lastName(mark) === 'fixture');
  if (fixture || HOOKS.test(code.text)) {
    const automatic = !fixture || named(argumentsOf(fixture), 'autouse')?.text === 'true';
    const rows = named(argumentsOf(fixture ?? NOTHING), 'params');
    const isTable = rows && dottedName(part(part(part(code, 1), -1), 0)) === 'request.param';
    return {
      kind: automatic ? 'hook' : 'value',
      name: code.text,
      code,
      value: isTable ? callOf(ROWS, [rows]) : undefined,
    };
  }
  if (code.kind === 'function' && !code.text.startsWith('test')) return undefined;
  return {
    kind: code.kind === 'class' ? 'group' : 'test',
    name: code.text,
    code,
    switches: [
      ...marks.flatMap(skipOf),
      ...(code.kind === 'class'
        ? [...switchesIn(part(code, 1)), ...switchIf(!isCollected(code, place), 'hidden', code)]
        : []),
    ],
    tables: [...marks.flatMap((mark) => tableOf(mark, code)), ...fixtureTables(code, place)],
  };
}

/** pytest takes `Test*` classes without a constructor, and both runners take subclasses of a test case. */
function isCollected(group: Syntax, { source }: Place): boolean {
  const members = part(group, 1).parts;
  if (replacesRun(group)) return false;
  const isBase = new RegExp(String.raw`^[ \t]*class \w+\([^)]*\b${group.text}\b`, 'm').test(source);
  if (isBase || /Mixin|Base/.test(group.text)) return true;
  if (part(group, 0).parts.some((base) => lastName(base) !== 'object')) return true;
  // Without the base class, the assertion methods that it uses are gone.
  const needsBase = /self\.assert[A-Z]/.test(source.slice(group.start, group.end));
  return group.text.startsWith('Test') && !needsBase && !members.some((member) => member.text === '__init__');
}

/** unittest runs each test through the `run` method of its class. */
function replacesRun(group: Syntax): boolean {
  const run = part(group, 1).parts.find(({ kind, text }) => kind === 'function' && text === 'run');
  const isTestCase = part(group, 0).parts.some((base) => lastName(base).endsWith('TestCase'));
  return (
    isTestCase && run !== undefined && !descendants(part(run, 1)).some((node) => /^(super|run)$/.test(lastName(node)))
  );
}

/** What the variables of a module or class tell pytest about all of its tests. */
function switchesIn(body: Syntax): Switch[] {
  return body.parts
    .filter((statement) => statement.kind === 'assign')
    .flatMap((statement) => {
      const [variable, value] = [lastName(part(statement, 0)), part(statement, 1)];
      if (variable === 'pytestmark') return (value.kind === 'list' ? value.parts : [value]).flatMap(skipOf);
      return switchIf(variable === '__test__' && value.text === 'false', 'hidden', statement);
    });
}

function skipOf(mark: Syntax): Switch[] {
  const word = lastName(mark);
  const args = argumentsOf(mark);
  const condition = named(args, 'condition') ?? args.find((arg) => arg.kind !== 'pair');
  if (word === 'skip' || word === 'expectedFailure') return [{ kind: 'skip', at: mark }];
  if (word === 'skipif' || word === 'skipIf' || word === 'xfail') return [{ kind: 'skip', at: mark, condition }];
  if (word === 'skipUnless') return [{ kind: 'skip', at: mark, condition: make('not', '', [condition ?? NOTHING]) }];
  return switchIf(/^(skip|xfail)_?[a-z]/i.test(word), 'skip', mark);
}

function tableOf(mark: Syntax, code: Syntax): Table[] {
  const args = argumentsOf(mark);
  const [names = NOTHING, rows = NOTHING] = [named(args, 'argnames') ?? args[0], named(args, 'argvalues') ?? args[1]];
  if (dottedName(mark) === 'parameterized.expand') {
    return [{ pattern: make('list', '', part(code, 0).parts.slice(1)), rows: names }];
  }
  if (lastName(mark) !== 'parametrize') return [];
  const variables = descendants(names)
    .flatMap((item) => (item.kind === 'string' ? (item.text.match(/\w+/g) ?? []) : []))
    .map((variable) => make('name', variable));
  const spreads = variables.length > 1 || names.kind === 'list';
  const runnable = rows.parts.filter((row) => !isSkippedRow(row)).map((row) => plainRow(row, spreads));
  const pattern = spreads ? make('list', '', variables) : (variables[0] ?? NOTHING);
  return [{ pattern, rows: rows.kind === 'list' ? make('list', '', runnable) : rows }];
}

/** A test runs once for each of the `params` of a fixture that it asks for. */
function fixtureTables(code: Syntax, { resolve }: Place): Table[] {
  return part(code, 0).parts.flatMap((pattern) => {
    const value = resolve(pattern);
    return lastName(value) === ROWS ? [{ pattern, rows: part(value, 1) }] : [];
  });
}

function isSkippedRow(row: Syntax): boolean {
  const marks = named(argumentsOf(row), 'marks');
  return marks !== undefined && descendants(marks).some((mark) => skipOf(mark).length > 0);
}

function plainRow(row: Syntax, spreads: boolean): Syntax {
  if (row.kind !== 'call' || lastName(row) !== 'param') return row;
  const values = argumentsOf(row).filter((arg) => arg.kind !== 'pair');
  return spreads ? { ...row, kind: 'list', parts: values } : (values[0] ?? row);
}
