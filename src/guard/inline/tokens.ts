import type { Language } from './effects.js';
import { readLiteral, type Literal } from './literals.js';
import { Scanner } from './scanner.js';

export interface Token {
  kind: 'name' | 'number' | 'operator' | 'literal' | 'end';
  /** Empty for a literal. Every variable's sigil is written `$`. */
  text: string;
  literal?: Literal;
  /** Whether it starts a line. In Python, that is a line outside all brackets. */
  startsLine: boolean;
  /** The indentation of its line. */
  indent: number;
  spaced: boolean;
}

const BLANK = /(?:[^\S\n]|\\\n)+/y;
const NUMBER = /\d\w*(?:\.\d+)?/y;
const OPERATOR =
  /\.\.\.|[=!]==|<=>|\*\*|=>|->|::|\?\.|&\.|:=|[=!]~|(?:&&|\|\||\?\?|[-+*/.<>=!])=|&&|\|\||\?\?|<<|\+\+|--|[^]/y;

const COMMENTS: Record<Language, RegExp> = {
  python: /#.*/y,
  javascript: /\/\/.*|\/\*[^]*?(?:\*\/|$)|^#!.*/y,
  perl: /#.*|(?<![^\n])(?:=[a-z][^]*?(?:\n=cut|$)|__(?:END|DATA)__[^]*)/y,
  ruby: /#.*|(?<![^\n])(?:=begin[^]*?(?:\n=end|$)|__END__[^]*)/y,
  php: /#.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|<\?php|\?>/y,
};

const NAMES: Record<Language, RegExp> = {
  python: /[\w\u00a1-\uffff]+/y,
  javascript: /[\w$\u00a1-\uffff]+/y,
  // Punctuation variables such as `$"` and `$#list` must not open a string or a comment.
  perl: /(?:\$#?|@|%(?=[a-z_]))?\w+(?:::\w+)*|\$[^\s{$)]/iy,
  ruby: /(?:\$|@@?)?\w+(?:[?!](?![=\w]))?|\$\S/y,
  php: /\$?\w+/y,
};

/** After these, as after an operator, a `/` opens a regular expression. */
const BEFORE_OPERAND = new Set(
  'return typeof case in of and or not if elsif unless while until when split grep map print puts unlink'.split(' '),
);

export function tokenize(source: string, language: Language): Token[] {
  const scanner = new Scanner(source, language);
  const tokens: Token[] = [];
  let [startsLine, spaced, indent, depth] = [true, true, 0, 0];
  while (scanner.position < source.length) {
    const blank = scanner.take(BLANK);
    if (blank && startsLine) indent = blank[0].length;
    if (blank || scanner.take(COMMENTS[language])) spaced = true;
    else if (source[scanner.position] === '\n') {
      scanner.position = scanner.afterHeredocs ?? scanner.position + 1;
      scanner.afterHeredocs = undefined;
      spaced = true;
      if (language !== 'python' || depth <= 0) [startsLine, indent] = [true, 0];
    } else {
      const token = { ...readToken(scanner, tokens.at(-1), spaced), startsLine, indent, spaced };
      tokens.push(token);
      if (token.kind === 'operator') depth += Number('([{'.includes(token.text)) - Number(')]}'.includes(token.text));
      startsLine = spaced = false;
    }
  }
  return tokens;
}

function readToken(
  scanner: Scanner,
  previous: Token | undefined,
  spaced: boolean,
): Pick<Token, 'kind' | 'text' | 'literal'> {
  const literal = readLiteral(scanner, expectsOperand(scanner, previous, spaced), previous?.text);
  if (literal) return { kind: 'literal', text: '', literal };
  const number = scanner.take(NUMBER);
  if (number) return { kind: 'number', text: number[0] };
  const name = scanner.take(NAMES[scanner.language]);
  if (name) return { kind: 'name', text: name[0].replace(/^[@%]+/, '$') };
  return { kind: 'operator', text: scanner.take(OPERATOR)?.[0] ?? '' };
}

function expectsOperand(scanner: Scanner, previous: Token | undefined, spaced: boolean): boolean {
  if (!previous) return true;
  if (previous.kind === 'operator') return ![')', ']', '}', '++', '--'].includes(previous.text);
  if (previous.kind !== 'name') return false;
  // In `rm_rf %w[a b]`, the spacing is what tells an argument from an operator.
  const takesBareArguments = ['perl', 'ruby'].includes(scanner.language) && !previous.text.startsWith('$');
  const isTight = /\S/.test(scanner.source.charAt(scanner.position + 1));
  return BEFORE_OPERAND.has(previous.text) || (takesBareArguments && spaced && isTight);
}
