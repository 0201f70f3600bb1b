export interface LongWord {
  start: number;
  word: string;
}

/** By character code, 1 for what a token may hold, and for the backslash of an escaped line break before one. */
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/=.:\\-]/.test(String.fromCharCode(code))));

/**
 * Each run of `length` or more such characters. It looks at the far end of a possible run first, and so skips most of
 * a text, which a pattern cannot do.
 */
export function longWords(text: string, length: number): LongWord[] {
  const words: LongWord[] = [];
  for (let start = 0; start + length <= text.length;) {
    let gap = start + length - 1;
    while (gap >= start && isInWord(text.charCodeAt(gap))) gap--;
    if (gap < start) {
      gap = start + length;
      while (gap < text.length && isInWord(text.charCodeAt(gap))) gap++;
      words.push({ start, word: text.slice(start, gap) });
    }
    start = gap + 1;
  }
  return words;
}

function isInWord(code: number): boolean {
  return code < IN_WORD.length && IN_WORD[code] === 1;
}
