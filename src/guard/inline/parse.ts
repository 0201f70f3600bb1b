import { Cursor } from './cursor.js';
import type { Language } from './effects.js';
import { ExpressionParser, type StatementParser } from './parse-expressions.js';
import { parseImport } from './parse-imports.js';
import { callNode, nameNode, NOTHING, testNode, TOPIC, tupleNode, type Node } from './tree.js';

/** Words that open a block whose heading does not matter. */
const BLOCK_WORDS: Record<Language, string[]> = {
  python: ['else', 'try', 'except', 'finally', 'class'],
  javascript: ['else', 'try', 'catch', 'finally', 'class', 'do', 'switch', 'interface'],
  perl: ['else', 'BEGIN', 'END'],
  ruby: ['begin', 'class', 'module', 'case'],
  php: ['else', 'try', 'catch', 'finally', 'class', 'do', 'switch'],
};
const CONDITION_WORDS = ['if', 'elif', 'elsif', 'elseif', 'unless', 'while', 'until'];
/** Ruby's words that divide a block, which one `end` closes. */
const RUBY_DIVIDERS = ['elsif', 'else', 'when', 'rescue', 'ensure'];

export function parse(source: string, language: Language): Node[] {
  return new Parser(source, language).statementsUntil();
}

class Parser implements StatementParser {
  readonly #cursor: Cursor;
  readonly #expressions: ExpressionParser;

  constructor(source: string, language: Language) {
    this.#cursor = new Cursor(source, language);
    this.#expressions = new ExpressionParser(this.#cursor, this);
  }

  statementsUntil(...closers: string[]): Node[] {
    return this.#statementsWhile(() => !this.#cursor.accept(...closers));
  }

  fragment(code: string): Node {
    return new Parser(code, this.#cursor.language).#expressions.conditional();
  }

  functionDefinition(): Node {
    const cursor = this.#cursor;
    const { indent } = cursor.next();
    cursor.accept('*');
    const name = cursor.peek().kind === 'name' ? cursor.next().text : undefined;
    const listed = cursor.acceptOnLine('(') ? this.#expressions.items(')') : [];
    // A parameter with a type or a default is parsed as a pair.
    const parameters = listed.map((node) => {
      if (node.kind !== 'pair') return node;
      const [text] = node.key.kind === 'text' ? node.key.parts : [];
      const target = typeof text === 'string' ? nameNode(text) : node.key;
      const isDefault = cursor.speaks('python') && typeof text === 'string';
      return isDefault ? { kind: 'assign' as const, target, value: node.value } : target;
    });
    this.#skipHeading();
    return { kind: 'function', name, parameters, body: this.#block(indent) };
  }

  #statementsWhile(continues: () => boolean): Node[] {
    const cursor = this.#cursor;
    const nodes: Node[] = [];
    while (!cursor.done && continues()) {
      const start = cursor.position;
      if (!cursor.accept(';')) nodes.push(...(parseImport(cursor) ?? this.#statement()));
      if (cursor.position === start) cursor.position++;
    }
    return nodes;
  }

  #statement(): Node[] {
    const cursor = this.#cursor;
    if (cursor.speaks('python', 'javascript')) cursor.accept('export', 'async');
    const { indent } = cursor.peek();
    if (
      cursor.speaks('python', 'ruby')
        ? cursor.at('def')
        : cursor.at('function', 'sub') && cursor.peek(1).kind === 'name'
    ) {
      return [this.functionDefinition()];
    }
    if (cursor.speaks('ruby') && cursor.accept(...RUBY_DIVIDERS)) {
      return [{ kind: 'branch', body: this.#statementsWhile(() => !cursor.at('end', ...RUBY_DIVIDERS)) }];
    }
    if (cursor.accept('for', 'foreach')) return [this.#loop(indent)];
    if (cursor.speaks('python') && cursor.accept('with')) return [...this.#withItems(), ...this.#block(indent)];
    if (cursor.at(...CONDITION_WORDS)) {
      const condition = this.#condition(() => (cursor.accept('(') ? tupleNode(this.#expressions.items(')')) : NOTHING));
      return [{ kind: 'branch', condition, body: this.#block(indent) }];
    }
    if (cursor.accept(...BLOCK_WORDS[cursor.language])) {
      if (cursor.peek(-1).text !== 'else') this.#skipHeading();
      return [{ kind: 'branch', body: this.#block(indent) }];
    }
    if (!cursor.speaks('python', 'ruby') && cursor.accept('{'))
      return [{ kind: 'branch', body: this.statementsUntil('}') }];
    if (cursor.speaks('javascript') && cursor.accept('const', 'let', 'var')) {
      return this.#expressions.separated(() => this.#declaration());
    }
    if (cursor.accept('return'))
      return [this.#withModifiers({ kind: 'return', value: cursor.atLineEnd ? NOTHING : this.#tuple() })];
    return [this.#withModifiers(this.#simpleStatement())];
  }

  #simpleStatement(): Node {
    const cursor = this.#cursor;
    if (!cursor.speaks('python', 'ruby')) return this.#expressions.expression();
    const left = tupleNode(this.#expressions.separated(() => this.#expressions.conditional()));
    // A type, unless this is the pattern of a `case`.
    const isVariable = left.kind === 'member' || (left.kind === 'name' && left !== NOTHING && left.name !== '_');
    if (cursor.speaks('python') && isVariable && cursor.acceptOnLine(':')) cursor.skipTo('=');
    return cursor.acceptOnLine('=')
      ? { kind: 'assign', target: left, value: this.#tuple() }
      : this.#expressions.assignmentTo(left);
  }

  #tuple(): Node {
    return tupleNode(this.#expressions.separated(() => this.#expressions.expression()));
  }

  #declaration(): Node {
    const cursor = this.#cursor;
    const target = this.#expressions.operand();
    if (cursor.accept(':')) cursor.skipTo('=');
    return {
      kind: 'assign',
      target,
      value: cursor.accept('=') ? this.#expressions.expression() : NOTHING,
      declares: true,
    };
  }

  /** Perl's and Ruby's `statement if condition` and `statement for list`. */
  #withModifiers(statement: Node): Node {
    const cursor = this.#cursor;
    if (!cursor.speaks('perl', 'ruby') || cursor.atLineEnd) return statement;
    if (cursor.accept('for', 'foreach'))
      return { kind: 'loop', target: TOPIC, source: this.#tuple(), body: [statement] };
    if (!cursor.at('if', 'unless', 'while', 'until')) return statement;
    return { kind: 'branch', condition: this.#condition(() => this.#expressions.expression()), body: [statement] };
  }

  #condition(readInOtherLanguages: () => Node): Node {
    const cursor = this.#cursor;
    const word = cursor.next().text;
    const condition = cursor.speaks('python', 'ruby') ? this.#expressions.heading() : readInOtherLanguages();
    if (word === 'unless' || word === 'until') return testNode(condition);
    const setsTopic = cursor.speaks('perl') && word === 'while' && ['name', 'call'].includes(condition.kind);
    return setsTopic ? { kind: 'assign', target: TOPIC, value: condition } : condition;
  }

  #loop(indent: number): Node {
    const cursor = this.#cursor;
    const expressions = this.#expressions;
    let [target, source] = [TOPIC, NOTHING];
    cursor.accept('await', 'my');
    if (cursor.speaks('python', 'ruby')) {
      target = tupleNode(expressions.separated(() => expressions.operand()));
      cursor.accept('in');
      source = tupleNode(expressions.separated(() => expressions.heading()));
    } else if (cursor.speaks('perl')) {
      if (cursor.peek().kind === 'name') target = nameNode(cursor.next().text);
      source = cursor.accept('(') ? tupleNode(expressions.items(')')) : expressions.operand();
    } else if (cursor.accept('(')) {
      cursor.accept('const', 'let', 'var');
      const first = expressions.operand();
      if (cursor.accept('of')) [target, source] = [first, expressions.expression()];
      else if (cursor.accept('in')) [target, source] = [first, callNode(nameNode('keys'), expressions.expression())];
      else if (cursor.accept('as')) [source, target] = [first, expressions.operand()];
      // A counter takes values that are not known.
      else [target, source] = [first, callNode(nameNode('range'))];
      if (cursor.accept('=>')) target = expressions.operand();
      expressions.items(')');
    }
    return { kind: 'loop', target, source, body: this.#block(indent) };
  }

  #withItems(): Node[] {
    return this.#expressions.separated(() => {
      const value = this.#expressions.expression();
      return this.#cursor.accept('as') ? { kind: 'assign', target: this.#expressions.operand(), value } : value;
    });
  }

  #skipHeading(): void {
    if (!this.#cursor.speaks('ruby')) this.#cursor.skipTo(this.#cursor.speaks('python') ? ':' : '{');
  }

  /** `indent` is that of the heading's line. */
  #block(indent: number): Node[] {
    const cursor = this.#cursor;
    if (cursor.speaks('python')) {
      cursor.accept(':');
      return this.#statementsWhile(() => !cursor.peek().startsLine || cursor.peek().indent > indent);
    }
    if (!cursor.speaks('ruby')) return cursor.accept('{') ? this.statementsUntil('}') : this.#statement();
    cursor.accept('then', 'do');
    return this.statementsUntil('end');
  }
}
