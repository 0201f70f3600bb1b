import type { Word } from './words.js';

/** The shape of a whole run of words. */
export type Wording = RegExp;

/**
 * Matches any of `shapes`, each written as the words that it stands for. `a|b` is either word, `a?` may be left out,
 * `*` is any word or part of one, `#` is a number in digits, and `…` is any run of words, or none.
 */
export function wording(...shapes: string[]): Wording {
  return new RegExp(`^(?:${shapes.map((shape) => shape.split(' ').map(sourceOf).join('')).join('|')})$`);
}

function sourceOf(part: string): string {
  if (part === '…') return '(?:.* )?';
  const choices = part.replace(/\?$/, '').replaceAll('.', '\\.').replaceAll('*', '\\S*').replaceAll('#', '\\d[\\d,]*');
  return `(?:(?:${choices}) )${part.endsWith('?') ? '?' : ''}`;
}

/** A clause meets dozens of shapes, and its words do not change. */
const PHRASES = new WeakMap<readonly Word[], string>();

export function says(words: readonly Word[], shape: Wording): boolean {
  const phrase = PHRASES.get(words) ?? words.map(({ text }) => `${text} `).join('');
  PHRASES.set(words, phrase);
  return shape.test(phrase);
}
