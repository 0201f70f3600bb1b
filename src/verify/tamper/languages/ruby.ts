import { callable, children, COMMON_SHAPES, each, fields, inner, string, update, type Shape } from '../syntax/lower.js';
import { chainOf, make, named, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import { switchIf, type Declaration, type Language, type Place, type Switch } from './language.js';

const TESTS = /^[xf]?(it|specify|example|scenario)$|^(test|should|its|skip|pending|focus)$/;
const GROUPS = /^[xf]?(describe|context|feature)$|^shared_(examples|context)/;

/** A method call with no arguments reads as a member, as it would in the other languages. */
const call: Shape = (node, lowering) => {
  const receiver = lowering.field(node, 'receiver');
  const method = lowering.text(node.childForFieldName('method'));
  const block = node.childForFieldName('block');
  const args = [...lowering.children(node.childForFieldName('arguments')), ...(block ? [lowering.lower(block)] : [])];
  if (receiver === NOTHING) {
    return method === 'raise' ? make('throw', '', args) : make('call', '', [make('name', method), ...args]);
  }
  const callee = make('member', method, [receiver]);
  return args.length === 0 ? callee : make('call', '', [callee, ...args]);
};

/** Any body may end in `rescue` clauses. */
const body: Shape = (node, lowering) => {
  const parts = lowering.children(node);
  const first = parts.findIndex((statement) => statement.kind === 'catch');
  if (first < 0) return make('block', '', parts);
  return make('try', '', [make('block', '', parts.slice(0, first)), ...parts.slice(first)]);
};

const rescue: Shape = (node, lowering) =>
  make('catch', lowering.text(node.childForFieldName('variable')?.namedChild(0)), [
    make('list', '', lowering.children(node.childForFieldName('exceptions'))),
    lowering.field(node, 'body'),
  ]);

const unless =
  (consequence: string): Shape =>
  (node, lowering) =>
    make('if', '', [
      make('not', '', [lowering.field(node, 'condition')]),
      lowering.field(node, consequence),
      lowering.field(node, 'alternative'),
    ]);

export const ruby: Language = {
  grammar: () => 'ruby',
  shapes: {
    ...COMMON_SHAPES,
    ...each('method singleton_method block do_block', callable),
    ...each('body_statement block_body begin then else ensure do', body),
    ...each('simple_symbol bare_string bare_symbol regex', string),
    ...each('string_array symbol_array left_assignment_list destructured_parameter', children('list')),
    ...each('if elsif conditional', fields('if', ['condition', 'consequence', 'alternative'])),
    ...each('optional_parameter keyword_parameter', fields('assign', ['name', 'value'])),
    ...each('class module', fields('class', ['superclass', 'body'], 'name')),
    ...each('parenthesized_statements in', inner),
    superclass: children('list'),
    call,
    lambda: (node, lowering) => lowering.field(node, 'body'),
    hash: children('record'),
    scope_resolution: fields('member', ['scope'], 'name'),
    element_reference: children('index'),
    operator_assignment: update,
    if_modifier: fields('if', ['condition', 'body']),
    unless: unless('consequence'),
    unless_modifier: unless('body'),
    for: fields('loop', ['pattern', 'value', 'body']),
    return: children('exit', 'return'),
    next: children('exit', 'continue'),
    break: children('exit', 'break'),
    rescue,
    rescue_modifier: (node, lowering) =>
      make('try', '', [lowering.field(node, 'body'), make('catch', '', [NOTHING, lowering.field(node, 'handler')])]),
  },
  testSign: /^[ \t]*(def test_|(RSpec\.)?describe\b)/m,
  collects: (path) => /(_spec|_test)\.rb$|(^|\/)(test|spec)_[^/]*\.rb$/.test(path),
  declares,
  expectedFirst: true,
};

function declares(statement: Syntax, place: Place): Declaration | undefined {
  const { kind, text: name } = statement;
  if (kind === 'class') {
    const hasNoBase = /^Test|Test$/.test(name) && part(statement, 0) === NOTHING;
    const holdsTests = part(statement, 1).parts.some((member) => member.text.startsWith('test_'));
    return { kind: 'group', name, code: statement, switches: switchIf(hasNoBase && holdsTests, 'hidden', statement) };
  }
  if (kind === 'function' && name === 'setup') return { kind: 'hook', name, code: statement };
  if (kind === 'function' && name.startsWith('test_')) {
    return { kind: 'test', name, code: statement, switches: privacyOf(statement, place) };
  }
  return kind === 'call' ? declaredByCall(statement) : undefined;
}

/** Minitest runs only public methods. */
function privacyOf(method: Syntax, { group }: Place): Switch[] {
  const heading = part(group?.code ?? NOTHING, 1).parts.findLast(
    ({ kind, text, start }) => kind === 'name' && /^(public|private|protected)$/.test(text) && start < method.start,
  );
  return heading ? switchIf(heading.text !== 'public', 'hidden', heading) : [];
}

function declaredByCall(statement: Syntax): Declaration | undefined {
  const links = chainOf(statement).filter((link) => link.name !== 'RSpec');
  const { name: word = '', args = [] } = links.length === 1 ? (links[0] ?? {}) : {};
  const [title = NOTHING, code = NOTHING] = [args[0], args.at(-1)];
  if (code.kind !== 'function') {
    const switches: Switch[] = [{ kind: 'skip', at: statement }];
    return /^x?it$/.test(word) ? { kind: 'test', name: title.text, code: NOTHING, switches } : undefined;
  }
  if (/^(before|around|setup)$/.test(word)) return { kind: 'hook', name: word, code };
  if (/^(let|subject)!?$/.test(word)) return { kind: 'value', name: title.text || 'subject', code };
  const kind = TESTS.test(word) ? 'test' : GROUPS.test(word) ? 'group' : undefined;
  if (!kind) return undefined;
  const name = title.kind === 'string' ? title.text : print(title === code ? part(code, 1) : title);
  return { kind, name, code, switches: switchesOf(word, args.slice(1), statement) };
}

function switchesOf(word: string, metadata: Syntax[], at: Syntax): Switch[] {
  const tag = (...keys: string[]): Syntax | undefined =>
    named(metadata, ...keys) ?? metadata.find((item) => item.kind === 'string' && keys.includes(item.text));
  const [skip, focus, only] = [
    tag('skip', 'pending') ?? named(metadata, 'unless'),
    tag('focus'),
    named(metadata, 'if'),
  ];
  const switches = [
    ...switchIf(/^(x|skip|pending)/.test(word), 'skip', at),
    ...switchIf(/^f(?!eature)/.test(word), 'focus', at),
  ];
  if (skip) switches.push({ kind: 'skip', at, condition: skip });
  if (only) switches.push({ kind: 'skip', at, condition: make('not', '', [only]) });
  if (focus) switches.push({ kind: 'focus', at, condition: focus });
  return switches;
}
