import { parseWord, type Word } from './syntax.js';

const MAX_WORDS = 1024;
const MAX_RANGE = 64;

/** `a{b,c}` is `ab ac`. Undefined when there would be too many words. */
export function expandBraces(word: Word): Word[] | undefined {
  const done: Word[] = [];
  const waiting = [word];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const parts = next.parts ?? [];
    const at = parts.findIndex((part) => part.type === 'BraceExpansion' && alternatives(part.text).length > 1);
    const texts = parts.map((part) => part.text);
    if (at < 0) done.push(next);
    for (const middle of alternatives(texts[at] ?? '').toReversed()) {
      const expanded = parseWord(texts.with(at, middle).join(''));
      if (expanded) waiting.push(expanded);
    }
    if (done.length + waiting.length > MAX_WORDS) return undefined;
  }
  return done;
}

/** The same for plain text, as libraries of globs expand it. Braces do not nest. */
export function textsOfBraces(text: string): string[] {
  const [before = '', inner, ...after] = text.split(/(\{[^{}]*,[^{}]*\})/);
  if (inner === undefined) return [text];
  const endings = textsOfBraces(after.join('')).slice(0, MAX_WORDS);
  return alternatives(inner).flatMap((middle) => endings.map((ending) => before + middle + ending));
}

function alternatives(braces: string): string[] {
  if (braces === '') return [];
  const inner = braces.slice(1, -1);
  const range = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?\d+)?$/i.exec(inner);
  if (range) return sequence(range[1] ?? '', range[2] ?? '');
  const found = [''];
  let depth = 0;
  // An escape, a quoted run, or any one character.
  for (const [token] of inner.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === '{') depth++;
    if (token === '}') depth--;
    if (token === ',' && depth === 0) found.push('');
    else found[found.length - 1] += token;
  }
  return found;
}

/** A long range is its first item, and a wildcard for the rest. */
function sequence(first: string, last: string): string[] {
  const isNumber = /\d/.test(first);
  const [from = 0, to = 0] = [first, last].map((end) => (isNumber ? Number(end) : end.charCodeAt(0)));
  const length = Math.abs(to - from) + 1;
  if (!(length <= MAX_RANGE)) return [first, '[0-9]*'];
  const width = first.startsWith('0') ? first.length : 0;
  return Array.from({ length }, (_, index) => {
    const item = from + index * Math.sign(to - from);
    return isNumber ? String(item).padStart(width, '0') : String.fromCharCode(item);
  });
}
