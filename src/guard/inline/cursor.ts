import type { Language } from './effects.js';
import { tokenize, type Token } from './tokens.js';

const END: Token = { kind: 'end', text: '', startsLine: true, indent: -1, spaced: true };

/** A position in a program's tokens. */
export class Cursor {
  readonly language: Language;
  readonly #tokens: Token[];
  position: number = 0;

  constructor(source: string, language: Language) {
    this.language = language;
    this.#tokens = tokenize(source, language);
  }

  get done(): boolean {
    return this.position >= this.#tokens.length;
  }

  /** Whether a line break ends the expression here. */
  get atLineEnd(): boolean {
    return this.done || (this.peek().startsLine && this.speaks('python', 'ruby'));
  }

  speaks(...languages: Language[]): boolean {
    return languages.includes(this.language);
  }

  peek(ahead: number = 0): Token {
    return this.#tokens[this.position + ahead] ?? END;
  }

  next(): Token {
    return this.#tokens[this.position++] ?? END;
  }

  at(...texts: string[]): boolean {
    return texts.includes(this.peek().text);
  }

  accept(...texts: string[]): boolean {
    const found = this.at(...texts);
    if (found) this.position++;
    return found;
  }

  acceptOnLine(...texts: string[]): boolean {
    return !this.atLineEnd && this.accept(...texts);
  }

  /** Passes tokens, and whole brackets, up to one of `stops` or the end of the statement. */
  skipTo(...stops: string[]): void {
    for (let depth = 0; !this.done; this.position++) {
      if (depth === 0 && (this.at(...stops, ';', ')', ']', '}') || this.atLineEnd)) return;
      depth += Number(this.at('(', '[', '{')) - Number(this.at(')', ']', '}'));
    }
  }
}
