import type { Language } from './effects.js';

/** A position in a program's text. */
export class Scanner {
  readonly source: string;
  readonly language: Language;
  position: number = 0;
  /** Where the next line starts, when heredocs on this one have claimed the lines between. */
  afterHeredocs: number | undefined;

  constructor(source: string, language: Language) {
    this.source = source;
    this.language = language;
  }

  /** Moves past a sticky `pattern`, if it matches here. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.source);
    if (match) this.position = pattern.lastIndex;
    return match;
  }
}
