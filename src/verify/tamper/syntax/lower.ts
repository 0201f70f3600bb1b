import type { Node } from 'web-tree-sitter';
import { make, NOTHING, print, type Kind, type Syntax } from './tree.js';

/** How one of a grammar's nodes becomes a `Syntax`. Undefined drops it. */
export type Shape = (node: Node, lowering: Lowering) => Syntax | undefined;
export type Shapes = Record<string, Shape>;

/** Generated code can nest deeply enough to overflow the stack. Below this it is kept as text. */
const MAX_DEPTH = 150;

/** Turns the tree of one file into the neutral tree. */
export class Lowering {
  readonly #shapes: Shapes;
  readonly #source: string;
  readonly #parse: (text: string) => Node;
  readonly #offset: number;
  #depth = 0;

  constructor(shapes: Shapes, source: string, parse: (text: string) => Node, offset: number = 0) {
    this.#shapes = shapes;
    this.#source = source;
    this.#parse = parse;
    this.#offset = offset;
  }

  root(root: Node): Syntax {
    return (this.#shapes[root.type] ?? children('block'))(root, this) ?? NOTHING;
  }

  /** Code that the grammar leaves unparsed, such as the arguments of a Rust macro, lying at `start`. */
  fragment(text: string, start: number): Syntax {
    return new Lowering(this.#shapes, text, this.#parse, this.#offset + start).root(this.#parse(text));
  }

  lower(node: Node | null | undefined): Syntax {
    return (node && this.#lower(node)) ?? NOTHING;
  }

  field(node: Node, name: string): Syntax {
    return this.lower(node.childForFieldName(name));
  }

  children(node: Node | null | undefined): Syntax[] {
    return this.all(node?.namedChildren ?? []);
  }

  all(nodes: readonly Node[]): Syntax[] {
    return nodes.flatMap((node) => this.#lower(node) ?? []);
  }

  text(node: Node | null | undefined): string {
    return node ? this.#source.slice(node.startIndex, node.endIndex) : '';
  }

  placed(node: Node, syntax: Syntax): Syntax {
    syntax.start = node.startIndex + this.#offset;
    syntax.end = node.endIndex + this.#offset;
    return syntax;
  }

  #lower(node: Node): Syntax | undefined {
    const { type } = node;
    if (type.endsWith('comment')) return undefined;
    if (this.#depth >= MAX_DEPTH) return this.placed(node, make('other', this.text(node)));
    const shape = this.#shapes[type];
    this.#depth++;
    const syntax = shape ? shape(node, this) : this.#other(node, type);
    this.#depth--;
    return syntax && (syntax === NOTHING ? syntax : this.placed(node, syntax));
  }

  #other(node: Node, type: string): Syntax {
    if (node.namedChildCount === 0) return make('name', this.text(node));
    return make('other', type, this.children(node));
  }
}

/** The same shape for each of several space-separated node types. */
export function each(types: string, shape: Shape): Shapes {
  return Object.fromEntries(types.split(' ').map((type) => [type, shape]));
}

/** A node whose parts are the given fields; `...field` stands for that field's children. */
export function fields(kind: Kind, names: readonly string[], textField?: string): Shape {
  return (node, lowering) =>
    make(
      kind,
      textField && lowering.text(node.childForFieldName(textField)),
      names.flatMap((name) =>
        name.startsWith('...') ? lowering.children(node.childForFieldName(name.slice(3))) : lowering.field(node, name),
      ),
    );
}

export function children(kind: Kind, text: string = ''): Shape {
  return (node, lowering) => make(kind, text, lowering.children(node));
}

function constant(text: string): Shape {
  return () => make('constant', text);
}

export const dropped: Shape = () => undefined;

export const name: Shape = (node, lowering) => make('name', lowering.text(node));

/** Brackets, casts and the like, which leave the value as it is. */
export const inner: Shape = (node, lowering) => lowering.children(node)[0];

export function only(field: string): Shape {
  return (node, lowering) => lowering.field(node, field);
}

export const number: Shape = (node, lowering) => {
  const digits = lowering.text(node).replaceAll('_', '');
  const value = Number(digits.startsWith('0x') ? digits : digits.replace(/([iuf](\d+|size)|[dfln])$/i, ''));
  return make('number', Number.isNaN(value) || Math.abs(value) > Number.MAX_SAFE_INTEGER ? digits : String(value));
};

/** In quotes, with a prefix such as `r#` or `b`; Ruby's `%q(…)`; a regular expression; a symbol. */
const QUOTED = /^(?:[a-z]*#*("""|'''|["'`])(.*)\1#*|%[qQr]?\W(.*)\W|\/(.*)\/[a-z]*|:(.*))$/is;

/** Strings, symbols and regular expressions. */
export const string: Shape = (node, lowering) => stringOf(lowering.text(node));

function stringOf(text: string): Syntax {
  const content = QUOTED.exec(text)
    ?.slice(2)
    .find((group) => group !== undefined);
  return make('string', (content ?? text).replace(/\\(["'])/g, '$1'));
}

/** A string, or with substitutions in it, an expression of its pieces. */
export const template: Shape = (node, lowering) => {
  const text = lowering.text(node);
  if (!text.includes('{')) return stringOf(text);
  const isHole = (piece: Node): boolean => /interpolation|substitution/.test(piece.type);
  if (!node.namedChildren.some(isHole)) return stringOf(text);
  const pieces = node.namedChildren
    .filter((piece) => !/_(start|end)$/.test(piece.type))
    .map((piece) => (isHole(piece) ? lowering.lower(piece.namedChild(0)) : make('string', lowering.text(piece))));
  return make('other', 'template', pieces);
};

const OPERATORS: Record<string, string> = {
  '===': '==',
  '!==': '!=',
  is: '==',
  'is not': '!=',
  and: '&&',
  or: '||',
};

export function binaryOf(operator: string, left: Syntax, right: Syntax): Syntax {
  return make('binary', OPERATORS[operator] ?? operator, [left, right]);
}

const binary: Shape = (node, lowering) =>
  binaryOf(
    lowering.text(node.childForFieldName('operator')),
    lowering.field(node, 'left'),
    lowering.field(node, 'right'),
  );

const unary: Shape = (node, lowering) => {
  const operator = lowering.text(node.child(0));
  const operand = lowering.children(node).at(-1) ?? NOTHING;
  if (operator === '!' || operator === 'not') return make('not', '', [operand]);
  if (operator === '-' && operand.kind === 'number') return make('number', `-${operand.text}`);
  return operator === '&' || operator === '*' ? operand : make('call', '', [make('name', operator), operand]);
};

/** `x += 1` and `x++`: the variable gets a value that is not followed. */
export const update: Shape = (node, lowering) => {
  const [target = NOTHING, ...operands] = lowering.children(node);
  return make('assign', 'update', [target, make('other', 'update', operands)]);
};

export function pairOf(key: Syntax, value: Syntax): Syntax {
  return make('pair', key.parts.length === 0 ? key.text : print(key), [value]);
}

export function pair(key: string, value: string): Shape {
  return (node, lowering) => pairOf(lowering.field(node, key), lowering.field(node, value));
}

/** Bodies are lowered on first use, because most tests of a changed file are never looked into. */
function functionOf(title: string, parameters: () => Syntax[], body: () => Syntax): Syntax {
  let parts: Syntax[] | undefined;
  return {
    kind: 'function',
    text: title,
    start: 0,
    end: 0,
    get parts() {
      return (parts ??= [make('list', '', parameters()), body()]);
    },
  };
}

/** A function whose grammar has the usual `name`, `parameters` and `body` fields. */
export const callable: Shape = (node, lowering) =>
  functionOf(
    lowering.text(node.childForFieldName('name')),
    () => {
      const list = node.childForFieldName('parameters') ?? node.childForFieldName('parameter');
      return list?.type === 'identifier' ? [lowering.lower(list)] : lowering.children(list);
    },
    () => lowering.field(node, 'body'),
  );

/** `while` and counting loops, whose collection is not known. */
export const openLoop: Shape = (node, lowering) =>
  make('loop', '', [NOTHING, lowering.field(node, 'condition'), lowering.field(node, 'body')]);

/** One `case` of a `switch` or `match`. `patternsOf` picks, from its children, those that are not its body. */
export function arm(patternsOf: (node: Node) => Node[]): Shape {
  return (node, lowering) => {
    const labels = patternsOf(node);
    const statements = node.namedChildren.filter((child) => !labels.some(({ id }) => id === child.id));
    // Go and Java hold a label's alternatives in a node of their own.
    const patterns = labels.flatMap((label) =>
      /^(expression_list|switch_label)$/.test(label.type) ? lowering.children(label) : lowering.lower(label),
    );
    return make('other', 'arm', [make('list', '', patterns), make('block', '', lowering.all(statements))]);
  };
}

/** Node types that mean the same in every grammar that has them. */
export const COMMON_SHAPES: Shapes = {
  ...each('expression_statement parenthesized_expression else_clause finally_clause', inner),
  ...each('block statement_block statement_list', children('block')),
  ...each('binary_expression binary_operator boolean_operator binary', binary),
  ...each('unary_expression unary_operator not_operator unary', unary),
  ...each('array list tuple array_pattern tuple_pattern', children('list')),
  ...each('null nil none undefined null_literal', constant('null')),
  ...each('if_statement if_expression', fields('if', ['condition', 'consequence', 'alternative'])),
  ...each('integer float integer_literal float_literal', number),
  ...each('return_statement return_expression', children('exit', 'return')),
  ...each('continue_statement continue_expression', children('exit', 'continue')),
  ...each('break_statement break_expression', children('exit', 'break')),
  ...each('throw_statement raise_statement', children('throw')),
  ...each('while_statement while_expression for_statement', openLoop),
  ...each('assignment assignment_expression', fields('assign', ['left', 'right'])),
  ...each(
    'switch_case expression_case',
    arm((node) => node.childrenForFieldName('value')),
  ),
  ...each(
    'match_arm when in_clause',
    arm((node) => node.childrenForFieldName('pattern')),
  ),
  identifier: name,
  true: constant('true'),
  false: constant('false'),
  string: template,
  pair: pair('key', 'value'),
  call_expression: fields('call', ['function', '...arguments']),
  ternary_expression: fields('if', ['condition', 'consequence', 'alternative']),
  variable_declarator: fields('assign', ['name', 'value']),
};
