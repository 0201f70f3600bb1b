import { Lexer, Parser } from 'yaml';
import { CountersignError } from '../core/errors.js';

const MAX_DEPTH = 200;

/** Call this before parsing. The library recurses, and when its stack runs out it can abort the whole process. */
export function checkYamlDepth(text: string, source: string): void {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH)
      throw new CountersignError('too-large', `${source} is nested deeper than the limit of ${MAX_DEPTH}.`);
  }
}
