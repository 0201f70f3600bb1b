export interface Token {
  /** A `name` is quoted, so it is never a keyword. */
  kind: 'word' | 'name' | 'string' | 'symbol';
  /** Words are in upper case, and quotes are taken off. */
  text: string;
  /** As written. */
  source: string;
}

/** MySQL and ClickHouse read `\'` as a quote inside a string and `#` as a comment. Standard SQL does neither. */
export type Dialect = 'standard' | 'mysql';

/** The statements of a script, as tokens without comments. */
export function splitStatements(script: string, dialect: Dialect): Token[][] {
  const statements: Token[][] = [[]];
  const word = /[\p{L}\p{N}_$@]+/uy;
  for (let start = 0; start < script.length;) {
    const skipped = endOfBlank(script, start, dialect);
    if (skipped > start) {
      start = skipped;
      continue;
    }
    word.lastIndex = start;
    const token = quotedAt(script, start, dialect) ?? plainToken(word.exec(script)?.[0], script.charAt(start));
    start += token.source.length;
    if (token.source === ';' || token.source === 'GO') {
      statements.push([]);
    } else if (token.source === '\\') {
      // psql's \gexec runs the strings that the query before it returns.
      if (script.startsWith('gexec', start)) statements.at(-1)?.unshift(plainToken('EXECUTE', ''));
      // A client's own command, such as \connect, ends with its line.
      statements.push([]);
      start = /^g\b/i.test(script.slice(start, start + 2)) ? start + 1 : after(script, '\n', start);
    } else {
      statements.at(-1)?.push(token);
    }
  }
  return statements.filter((tokens) => tokens.length > 0);
}

function plainToken(word: string | undefined, symbol: string): Token {
  return word
    ? { kind: 'word', text: word.toUpperCase(), source: word }
    : { kind: 'symbol', text: symbol, source: symbol };
}

function after(script: string, closing: string, from: number): number {
  const found = script.indexOf(closing, from);
  return found < 0 ? script.length : found + closing.length;
}

function endOfBlank(script: string, start: number, dialect: Dialect): number {
  const opening = script.slice(start, start + 2);
  if (/^\s/.test(opening)) return start + 1;
  if (opening === '--' || (dialect === 'mysql' && opening.startsWith('#'))) return after(script, '\n', start);
  if (opening === '*/') return start + 2;
  if (opening !== '/*') return start;
  // MySQL runs what is inside /*!40000 ... */, and its dumps drop databases that way.
  const versioned = /^\/\*!\d*/.exec(script.slice(start, start + 10));
  return versioned ? start + versioned[0].length : after(script, '*/', start + 2);
}

function quotedAt(script: string, start: number, dialect: Dialect): Token | undefined {
  const quote = script.charAt(start);
  const dollarTag = quote === '$' ? /^\$(?:[a-z_]\w*)?\$/i.exec(script.slice(start, start + 64))?.[0] : undefined;
  if (dollarTag) {
    const source = script.slice(start, after(script, dollarTag, start + dollarTag.length));
    return { kind: 'string', text: source.slice(dollarTag.length, -dollarTag.length), source };
  }
  if (!`'"\``.includes(quote)) return undefined;
  const hasEscapes = dialect === 'mysql' || /^\W[Ee]$/.test(script.slice(Math.max(0, start - 2), start));
  let end = start + 1;
  for (; end < script.length; end++) {
    const isEscape = script[end] === quote ? script[end + 1] === quote : hasEscapes && script[end] === '\\';
    if (isEscape) end++;
    else if (script[end] === quote) break;
  }
  const text = script.slice(start + 1, end).replaceAll(quote + quote, quote);
  return { kind: quote === "'" ? 'string' : 'name', text, source: script.slice(start, end + 1) };
}

export function isWord(token: Token | undefined, ...words: string[]): boolean {
  return token?.kind === 'word' && words.includes(token.text);
}

/** Cuts at each of these keywords or symbols that is outside parentheses. */
export function splitAt(tokens: readonly Token[], ...separators: string[]): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.source === '(') depth++;
    if (token.source === ')') depth--;
    const isBare = token.kind === 'word' || token.kind === 'symbol';
    if (depth === 0 && isBare && separators.includes(token.text)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

/** The contents of each outermost pair of parentheses. */
export function groupsOf(tokens: readonly Token[]): Token[][] {
  const groups: Token[][] = [];
  let depth = 0;
  for (const token of tokens) {
    if (token.source === ')') depth--;
    if (depth > 0) groups.at(-1)?.push(token);
    if (token.source === '(' && depth++ === 0) groups.push([]);
  }
  return groups;
}
