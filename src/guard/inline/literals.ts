import { CountersignError } from '../../core/errors.js';
import type { Language } from './effects.js';
import { Scanner } from './scanner.js';

/** A quoted form. `words` is a list such as `qw(a b)`, and `angle` is Perl's `<$handle>` or `<*.log>`. */
export interface Literal {
  form: 'text' | 'command' | 'words' | 'regex' | 'angle';
  /** Plain text, and the source of interpolated expressions. */
  parts: (string | { code: string })[];
}

/** `raw` keeps backslashes, `escaped` reads them, and `template` also interpolates. */
type Style = 'raw' | 'escaped' | 'template';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const MAX_INTERPOLATION = 2000;

const QUOTE = /["'`]/y;
const PYTHON_QUOTE = /([rbfu]{0,2})("""|'''|"|')/iy;
const REGEX = /\/((?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,500})\/[a-z]*/y;
const PERL_QUOTE = /(q[qwxr]?|m|s|tr|y)(?:\s*([([{/])|([^\w\s,;=)}]))/y;
const PERL_ANGLE = /<([^\s<>=][^<>\n]{0,200})?>/y;
const RUBY_QUOTE = /%([qQwWiIxr]?)([([{<|!/])/y;
const RUBY_SYMBOL = /(?<![\w:"'])(?::([a-z_]\w*[?!]?))/iy;
const HEREDOC = /<<[<~-]?(["'`]?)([A-Za-z_]\w*)\1/y;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/iy;
const CONTROL_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

/** What opens an interpolated expression that a `}` closes. */
const INTERPOLATION_OPENERS: Record<Language, RegExp> = {
  python: /\{/y,
  javascript: /\$\{/y,
  perl: /[$@]\{/y,
  ruby: /#\{/y,
  php: /\{(?=\$)/y,
};
/** Perl's and PHP's `$name`, `$name{key}` and `$name[0]`. */
const BARE_VARIABLE = /\$\w+(?:(?:->)?(?:\{['"$\w]+\}|\[[$\w]+\]))*/y;

/** The quoted forms that a letter chooses, after Perl's `q` or Ruby's `%`. */
const LETTERED_FORMS: Record<string, [Literal['form'], Style]> = {
  q: ['text', 'raw'],
  w: ['words', 'raw'],
  i: ['words', 'raw'],
  x: ['command', 'template'],
  r: ['regex', 'raw'],
};

export function readLiteral(scanner: Scanner, expectsOperand: boolean, previous: string = ''): Literal | undefined {
  const { language } = scanner;
  if (language === 'python') return readPythonString(scanner);
  const quote = scanner.take(QUOTE)?.[0];
  if (quote) {
    const body = readDelimited(scanner, quote);
    if (language === 'javascript') return literal('text', body, quote === '`' ? 'template' : 'escaped', language);
    return literal(quote === '`' ? 'command' : 'text', body, quote === "'" ? 'raw' : 'template', language);
  }
  // Not a method, a file test such as `-s`, or a function's name.
  const perlQuote = language === 'perl' && !['->', '-', 'sub'].includes(previous) && scanner.take(PERL_QUOTE);
  if (perlQuote) return readPerlQuote(scanner, perlQuote[1] ?? '', perlQuote[2] ?? perlQuote[3] ?? '');
  const symbol = language === 'ruby' && scanner.take(RUBY_SYMBOL);
  if (symbol) return { form: 'text', parts: [symbol[1] ?? ''] };
  return expectsOperand ? readOperandOnlyForm(scanner) : undefined;
}

/** Forms that start like an operator. */
function readOperandOnlyForm(scanner: Scanner): Literal | undefined {
  const { language } = scanner;
  const regex = scanner.take(REGEX);
  if (regex) return { form: 'regex', parts: [regex[1] ?? ''] };
  if (language === 'javascript') return undefined;
  const heredoc = scanner.take(HEREDOC);
  if (heredoc) {
    const [, quote, label = ''] = heredoc;
    return literal(
      quote === '`' ? 'command' : 'text',
      readHeredoc(scanner, label),
      quote === "'" ? 'raw' : 'template',
      language,
    );
  }
  const angle = language === 'perl' && scanner.take(PERL_ANGLE);
  if (angle) return literal('angle', angle[1] ?? '', 'template', language);
  const percent = language === 'ruby' && scanner.take(RUBY_QUOTE);
  if (!percent) return undefined;
  const [, letter = '', opener = ''] = percent;
  const [form, style] = LETTERED_FORMS[letter === 'Q' ? '' : letter.toLowerCase()] ?? ['text', 'template'];
  return literal(form, readDelimited(scanner, opener), style, language);
}

function readPythonString(scanner: Scanner): Literal | undefined {
  const [, prefix = '', quote] = scanner.take(PYTHON_QUOTE) ?? [];
  if (!quote) return undefined;
  const style = /f/i.test(prefix) ? 'template' : /r/i.test(prefix) ? 'raw' : 'escaped';
  return literal('text', readDelimited(scanner, quote), style, 'python');
}

function readPerlQuote(scanner: Scanner, word: string, opener: string): Literal {
  const body = readDelimited(scanner, opener);
  if (word.startsWith('q')) {
    const [form, style] = (word === 'qq' ? undefined : LETTERED_FORMS[word.slice(-1)]) ?? ['text', 'template'];
    return literal(form, body, style, 'perl');
  }
  // A substitution has a second part, with brackets of its own if the first had them.
  if (word !== 'm') readDelimited(scanner, opener in CLOSERS ? (scanner.take(/\s*(\S)/y)?.[1] ?? opener) : opener);
  scanner.take(/[a-z]*/y);
  return { form: 'regex', parts: [body] };
}

/** The text up to the closer that matches `opener`, which has been passed. */
function readDelimited(scanner: Scanner, opener: string): string {
  const { source, position: start, language } = scanner;
  const closer = CLOSERS[opener] ?? opener;
  // An expression inside these may hold the same quote.
  const nested =
    language === 'ruby' && opener === '"' ? '#{' : language === 'javascript' && opener === '`' ? '${' : undefined;
  let index = start;
  for (let depth = 1; index < source.length; index++) {
    if (source[index] === '\\') index++;
    else if (nested && source.startsWith(nested, index)) index = closingBrace(source, index + nested.length) ?? index;
    else if (source.startsWith(closer, index)) depth--;
    else if (source[index] === opener) depth++;
    if (depth === 0) break;
  }
  // Python's strings are simple enough that this is the program's mistake. Elsewhere it may be the reader's.
  if (index >= source.length && language !== 'python')
    throw new CountersignError('bad-input', 'a quote is never closed');
  scanner.position = index + closer.length;
  return source.slice(start, index);
}

function readHeredoc(scanner: Scanner, label: string): string {
  const { source } = scanner;
  const start = scanner.afterHeredocs ?? (source.indexOf('\n', scanner.position) + 1 || source.length);
  const closer = new RegExp(`^[ \\t]*${label}${scanner.language === 'php' ? '\\b' : '$'}`, 'gm');
  closer.lastIndex = start;
  const end = closer.exec(source);
  scanner.afterHeredocs = end ? closer.lastIndex : source.length;
  return source.slice(start, end?.index);
}

function closingBrace(source: string, start: number): number | undefined {
  const limit = Math.min(source.length, start + MAX_INTERPOLATION);
  for (let index = start, depth = 1; index < limit; index++) {
    depth += Number(source[index] === '{') - Number(source[index] === '}');
    if (depth === 0) return index;
  }
  return undefined;
}

function literal(form: Literal['form'], body: string, style: Style, language: Language): Literal {
  if (style === 'raw') return { form, parts: [body] };
  const scanner = new Scanner(body, language);
  const parts: Literal['parts'] = [];
  let text = '';
  while (scanner.position < body.length) {
    const plain = readPlainText(scanner, style);
    const code = plain === undefined ? readInterpolation(scanner) : undefined;
    if (code === undefined) text += plain ?? body.charAt(scanner.position++);
    else {
      parts.push(text, { code });
      text = '';
    }
  }
  return { form, parts: [...parts, text] };
}

function readPlainText(scanner: Scanner, style: Style): string | undefined {
  const escape = scanner.take(ESCAPE);
  if (escape) {
    const [, byte, unit, character = ''] = escape;
    const hex = byte ?? unit;
    return hex ? String.fromCharCode(parseInt(hex, 16)) : (CONTROL_ESCAPES[character] ?? character);
  }
  if (style !== 'template') return scanner.take(/[^]?[^\\]*/y)?.[0];
  const doubledBrace = scanner.language === 'python' && scanner.take(/\{\{|\}\}/y);
  return doubledBrace ? doubledBrace[0].charAt(0) : scanner.take(/[^\\{}$@#]+/y)?.[0];
}

function readInterpolation(scanner: Scanner): string | undefined {
  const { source, language, position: start } = scanner;
  if (!scanner.take(INTERPOLATION_OPENERS[language])) {
    return language === 'perl' || language === 'php' ? scanner.take(BARE_VARIABLE)?.[0] : undefined;
  }
  const end = closingBrace(source, scanner.position);
  const code = end === undefined ? undefined : source.slice(scanner.position, end);
  scanner.position = end === undefined ? start : end + 1;
  return language === 'perl' ? code?.replace(/^(?=\w)/, '$') : code;
}
