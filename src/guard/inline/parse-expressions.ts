import type { Cursor } from './cursor.js';
import { parseLiteral } from './parse-literals.js';
import {
  binaryNode,
  callNode,
  memberNode,
  nameNode,
  NOTHING,
  plainText,
  testNode,
  textNode,
  TOPIC,
  tupleNode,
  type Node,
} from './tree.js';

/** What expressions need of the statement parser. */
export interface StatementParser {
  statementsUntil(...closers: string[]): Node[];
  functionDefinition(): Node;
  /** The expression in an interpolation. */
  fragment(code: string): Node;
}

/** In a block's heading and in arguments without brackets, some words end the expression early. */
type Place = 'brackets' | 'heading' | 'bare-arguments';

/** Loosest first. */
const OPERATOR_LEVELS = [
  '|| or ??',
  '&& and',
  '== != === !== < > <= >= <=> =~ !~ eq ne in is not instanceof',
  '+ - . << & |',
  '* / % **',
];
const PRECEDENCE = new Map(
  OPERATOR_LEVELS.flatMap((level, index) => level.split(' ').map((text) => [text, index] as const)),
);
const SPELLINGS: Record<string, string> = { or: '||', '??': '||', and: '&&', '===': '==', eq: '==', '.': '+' };
const ASSIGNMENTS = ['=', ':=', '+=', '.=', '/=', '-=', '*=', '||=', '??=', '&&='];
const CLOSERS = [')', ']', '}'];
/** Words that end an expression, and so never start an argument. */
const CONNECTIVES = new Set(
  'if unless while until for foreach do end then else elsif and or x eq ne in rescue'.split(' '),
);
/** What follows the name of an argument, or of a table's entry. */
const AFTER_ITEM_NAME = { python: ['='], javascript: [':'], perl: [':', '=>'], ruby: [':', '=>'], php: [':', '=>'] };
const PERL_BLOCK_TAKERS = ['map', 'grep', 'sort', 'eval', 'do'];

/** A forgiving parser: it passes over what it does not know, so that one odd token hides nothing after it. */
export class ExpressionParser {
  readonly #cursor: Cursor;
  readonly #statements: StatementParser;
  #places: Place[] = [];

  constructor(cursor: Cursor, statements: StatementParser) {
    this.#cursor = cursor;
    this.#statements = statements;
  }

  expression(): Node {
    const cursor = this.#cursor;
    const declares = cursor.speaks('perl') && cursor.accept('my', 'our', 'local');
    const left: Node = declares && cursor.accept('(') ? { kind: 'list', items: this.items(')') } : this.conditional();
    return this.assignmentTo(left, declares);
  }

  /** The expression that heads a block, where Ruby's `do` belongs to the block and not to a call. */
  heading(): Node {
    return this.#within('heading', () => this.expression());
  }

  /** `left` itself, unless an assignment follows. */
  assignmentTo(left: Node, declares: boolean = false): Node {
    const cursor = this.#cursor;
    if (cursor.atLineEnd || !cursor.at(...ASSIGNMENTS)) return left;
    const operator = cursor.next().text.replace(/:?=$/, '');
    const right = this.expression();
    const value = operator ? binaryNode(SPELLINGS[operator] ?? operator, left, right) : right;
    return { kind: 'assign', target: left, value, declares };
  }

  /** An expression without an assignment. */
  conditional(): Node {
    const cursor = this.#cursor;
    const first = this.#binary(0);
    if (cursor.speaks('python') && cursor.acceptOnLine('if')) {
      const condition = this.#binary(0);
      const other = cursor.accept('else') ? this.conditional() : NOTHING;
      return binaryNode('either', { kind: 'branch', condition, body: [first] }, other);
    }
    if (!cursor.acceptOnLine('?')) return first;
    const chosen = this.expression();
    const other = cursor.accept(':') ? this.conditional() : NOTHING;
    return binaryNode('either', { kind: 'branch', condition: first, body: [chosen] }, other);
  }

  /** A name or pattern with what follows it, but no operator. */
  operand(): Node {
    const cursor = this.#cursor;
    if (cursor.accept('!', cursor.speaks('javascript') ? 'typeof' : 'not')) return testNode(this.operand());
    if (cursor.accept('...', '*', '**')) return { kind: 'spread', value: this.operand() };
    if (cursor.speaks('perl') && cursor.at('-') && /^[a-zA-Z]$/.test(cursor.peek(1).text)) {
      cursor.position += 2;
      return testNode(this.#startsArgument() ? this.operand() : TOPIC);
    }
    if (cursor.speaks('ruby') && cursor.peek(1).literal && cursor.accept('&')) {
      // `&:delete` calls that method on each item.
      return {
        kind: 'function',
        parameters: [TOPIC],
        body: [callNode(memberNode(TOPIC, plainText(this.#primary()) ?? ''))],
      };
    }
    if (cursor.accept('-')) return binaryNode('+', textNode('-'), this.operand());
    if (cursor.speaks('javascript', 'php') && cursor.accept('async', 'new', 'void')) return this.operand();
    if (cursor.accept('await', '+', '\\', '&', '@', '~', '++', '--')) return this.operand();
    let node = this.#primary();
    for (let longer = this.#postfix(node); longer; longer = this.#postfix(node)) node = longer;
    return node;
  }

  /** The items up to `closer`, whose opener has been passed. */
  items(closer: string): Node[] {
    const cursor = this.#cursor;
    const items: Node[] = [];
    while (!cursor.done && !cursor.at(...CLOSERS)) {
      const start = cursor.position;
      if (cursor.speaks('python') && cursor.at('for')) items.push(this.#comprehension(items.pop() ?? NOTHING));
      else if (!cursor.accept(',', ';')) items.push(this.#within('brackets', () => this.#item(closer)));
      if (cursor.position === start) cursor.position++;
    }
    cursor.accept(closer);
    return items;
  }

  separated(read: () => Node): Node[] {
    const nodes = [read()];
    while (this.#cursor.acceptOnLine(',')) nodes.push(read());
    return nodes;
  }

  #binary(level: number): Node {
    const cursor = this.#cursor;
    let left = this.operand();
    while (!cursor.atLineEnd) {
      const operator = cursor.peek().text;
      const precedence = PRECEDENCE.get(operator) ?? -1;
      if (precedence < level || (cursor.at('and', 'or') && this.#places.includes('bare-arguments'))) break;
      cursor.position++;
      if (operator === 'not') cursor.accept('in');
      left = binaryNode(SPELLINGS[operator] ?? operator, left, this.#binary(precedence + 1));
    }
    return left;
  }

  #item(closer: string): Node {
    const cursor = this.#cursor;
    const isNamed = cursor.peek().kind === 'name' && !cursor.peek().text.startsWith('$');
    const mayBeNamed = isNamed && (closer === ')' || !cursor.speaks('python'));
    if (mayBeNamed && AFTER_ITEM_NAME[cursor.language].includes(cursor.peek(1).text)) {
      const key = textNode(cursor.next().text);
      cursor.position++;
      return { kind: 'pair', key, value: this.expression() };
    }
    const first = this.expression();
    if (cursor.acceptOnLine(':', '=>')) return { kind: 'pair', key: first, value: this.expression() };
    // JavaScript's `{ name }` and `{ method() {} }`.
    if (!cursor.speaks('javascript') || closer !== '}') return first;
    return first.kind === 'name' ? { kind: 'pair', key: textNode(first.name), value: first } : first;
  }

  #comprehension(element: Node): Node {
    const cursor = this.#cursor;
    if (cursor.accept('if'))
      return { kind: 'branch', condition: this.#binary(0), body: [this.#comprehension(element)] };
    if (!cursor.accept('for')) return element;
    const target = tupleNode(this.separated(() => this.operand()));
    cursor.accept('in');
    return { kind: 'loop', target, source: this.#binary(0), body: [this.#comprehension(element)] };
  }

  #primary(): Node {
    const cursor = this.#cursor;
    const { kind, text, literal } = cursor.peek();
    if (literal) return parseLiteral(cursor, (code) => this.#statements.fragment(code));
    if (kind === 'number') return textNode(cursor.next().text);
    if (cursor.accept('[')) return { kind: 'list', items: this.items(']') };
    if (cursor.accept('{')) return { kind: 'list', items: this.items('}') };
    if (cursor.accept('(')) {
      const items = this.items(')');
      return this.#arrow(items) ?? tupleNode(items);
    }
    if (kind !== 'name' || (cursor.speaks('ruby') && cursor.at('end', 'do'))) return NOTHING;
    if (cursor.at(cursor.speaks('perl') ? 'sub' : 'function') && !cursor.speaks('python', 'ruby')) {
      return this.#statements.functionDefinition();
    }
    cursor.position++;
    if (cursor.speaks('python') && text === 'lambda') {
      const parameters = this.separated(() => this.expression());
      cursor.accept(':');
      return { kind: 'function', parameters, body: [this.expression()] };
    }
    const name = nameNode(text);
    if (cursor.speaks('perl') && !text.startsWith('$')) return this.#perlWord(text);
    if (cursor.speaks('php') && ['echo', 'print'].includes(text)) return callNode(name, ...this.#bareArguments());
    if (cursor.speaks('ruby') && /^[a-z]/.test(text) && this.#startsArgument())
      return callNode(name, ...this.#bareArguments());
    return this.#arrow([name]) ?? name;
  }

  #arrow(parameters: Node[]): Node | undefined {
    const cursor = this.#cursor;
    if (!cursor.speaks('javascript')) return undefined;
    // A TypeScript return type.
    if (cursor.at(':') && cursor.peek(2).text === '=>' && cursor.peek(-1).text === ')') cursor.position += 2;
    if (!cursor.accept('=>')) return undefined;
    const body = cursor.accept('{') ? this.#statements.statementsUntil('}') : [this.expression()];
    return { kind: 'function', parameters, body };
  }

  /** `node` with one more call, member or index, if one follows. */
  #postfix(node: Node): Node | undefined {
    const cursor = this.#cursor;
    const token = cursor.peek();
    const dots = cursor.speaks('perl', 'php') ? ['->', '::'] : ['.', '?.', '&.', '::'];
    if (cursor.accept(...dots)) return cursor.peek().kind === 'name' ? this.#member(node, token.text) : node;
    if (token.startsLine) return undefined;
    if (cursor.accept('(')) {
      const args = this.items(')');
      const isMethod =
        cursor.speaks('javascript') && node.kind === 'name' && cursor.at('{') && !cursor.peek().startsLine;
      if (isMethod && cursor.accept('{'))
        return { kind: 'function', parameters: args, body: this.#statements.statementsUntil('}') };
      return { kind: 'call', callee: node, args };
    }
    if (cursor.accept('[')) return { kind: 'member', object: node, key: tupleNode(this.items(']')) };
    if (cursor.speaks('perl') && !token.spaced && cursor.peek(-1).text !== ')' && cursor.accept('{')) {
      const isBareKey = /^\w/.test(cursor.peek().text) && cursor.peek(1).text === '}';
      const key = isBareKey ? textNode(cursor.next().text) : this.expression();
      cursor.accept('}');
      return { kind: 'member', object: node, key };
    }
    if (cursor.speaks('ruby') && (cursor.at('{') || (cursor.at('do') && this.#places.length === 0)))
      return this.#withRubyBlock(node);
    if (!cursor.speaks('javascript')) return undefined;
    if (token.literal && !token.spaced)
      return callNode(
        node,
        parseLiteral(cursor, (code) => this.#statements.fragment(code)),
      );
    // TypeScript's `value!` and `value as Type`.
    if (cursor.accept('as')) this.operand();
    return token.text === 'as' || cursor.accept('!') ? node : undefined;
  }

  #member(object: Node, dot: string): Node {
    const cursor = this.#cursor;
    const member = memberNode(object, cursor.next().text);
    const needsNoBrackets =
      cursor.speaks('ruby', 'perl') && dot !== '::' && !(cursor.at('(') && !cursor.peek().startsLine);
    if (!needsNoBrackets) return member;
    return callNode(member, ...(cursor.speaks('ruby') && this.#startsArgument() ? this.#bareArguments() : []));
  }

  #withRubyBlock(node: Node): Node {
    const cursor = this.#cursor;
    const closer = cursor.next().text === 'do' ? 'end' : '}';
    const parameters = cursor.accept('|') ? this.separated(() => this.operand()) : [nameNode('_1')];
    cursor.accept('|');
    const block: Node = {
      kind: 'function',
      parameters,
      body: this.#within('brackets', () => this.#statements.statementsUntil(closer)),
    };
    return node.kind === 'call' ? { ...node, args: [...node.args, block] } : callNode(node, block);
  }

  /** A Perl bareword: a handle or package if it is capitalised, else a call. */
  #perlWord(word: string): Node {
    const cursor = this.#cursor;
    const name = nameNode(word);
    if (/(^|::)[A-Z]\w*$/.test(word)) return name;
    if (PERL_BLOCK_TAKERS.includes(word) && cursor.accept('{')) {
      const body = this.#statements.statementsUntil('}');
      if (!this.#startsArgument() && !cursor.at('(')) return { kind: 'branch', body };
      const block: Node = { kind: 'function', parameters: [TOPIC], body };
      return callNode(memberNode(tupleNode(this.#bareArguments()), word), block);
    }
    const bracketed = cursor.accept('(');
    const isHandle = /^[$A-Z]/.test(cursor.peek().text) && this.#startsArgument(1) && cursor.peek(1).text !== '[';
    const handle = ['print', 'printf', 'say'].includes(word) && isHandle ? nameNode(cursor.next().text) : undefined;
    const given = bracketed ? this.items(')') : this.#startsArgument() ? this.#bareArguments() : [];
    const [first = TOPIC, ...rest] = given;
    if (handle) return callNode(memberNode(handle, 'print'), first, ...rest);
    if (['open', 'opendir'].includes(word)) return { kind: 'assign', target: first, value: callNode(name, ...rest) };
    return callNode(name, word === 'shift' && given.length === 0 ? nameNode('$ARGV') : first, ...rest);
  }

  #startsArgument(ahead: number = 0): boolean {
    const cursor = this.#cursor;
    const { kind, text, startsLine, spaced } = cursor.peek(ahead);
    if (kind === 'end' || (startsLine && cursor.speaks('ruby'))) return false;
    if (kind !== 'operator') return !CONNECTIVES.has(text) || (text === 'x' && cursor.speaks('ruby'));
    return spaced && ['[', '*', '\\', '!'].includes(text) && !cursor.peek(ahead + 1).spaced;
  }

  #bareArguments(): Node[] {
    return this.#within('bare-arguments', () => this.separated(() => this.#item(')')));
  }

  #within<T>(place: Place, read: () => T): T {
    const outer = this.#places;
    this.#places = place === 'brackets' ? [] : [...outer, place];
    const result = read();
    this.#places = outer;
    return result;
  }
}
