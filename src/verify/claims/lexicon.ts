export type Lexicon = ReadonlySet<string>;

export function lexicon(...lists: (string | Lexicon)[]): Lexicon {
  return new Set(lists.flatMap((list) => (typeof list === 'string' ? list.trim().split(/\s+/) : [...list])));
}

export const CODE = '<code>';
export const AUXILIARIES = lexicon(
  'is are am was were be been being has have had do does did got remain remains stay stays',
);
export const DETERMINERS = lexicon('the a an this that these those my our your its their every each all both some any');
export const PREPOSITIONS = lexicon(`
  in on at for with without from to into of by under across after against as via over inside within per since
  including using around about during through throughout alongside like up onto before between`);
export const CONDITIONS = lexicon('if unless until once when whenever');
export const NEGATIONS = lexicon('not never no no-longer none nothing neither nor unable without ✗');
const ADVERBS = lexicon(
  'now still so-far anymore also again just already then all both too here there yet indeed first even well ✓',
);
const NOT_ADVERBS = lexicon('only apply reply supply rely early family assembly anomaly nightly daily');
const NUMBER_WORDS = lexicon('one two three four five six seven eight nine ten eleven twelve several few couple dozen');

export function isAdverb(text: string): boolean {
  return ADVERBS.has(text) || (text.endsWith('ly') && !NOT_ADVERBS.has(text));
}

export function isNumber(text: string): boolean {
  return /^\d[\d,]*$/.test(text) || NUMBER_WORDS.has(text);
}

const WORD_CLASSES = new Map<string, Lexicon>();

/** For a class of words that only one rule needs. `texts` has a space between each. */
export function isOneOf(word: { text: string } | string | undefined, texts: string): boolean {
  let wordClass = WORD_CLASSES.get(texts);
  if (!wordClass) WORD_CLASSES.set(texts, (wordClass = lexicon(texts)));
  return wordClass.has(typeof word === 'object' ? word.text : (word ?? ''));
}

export function mentions(words: readonly { text: string }[], wanted: Lexicon): boolean {
  return words.some(({ text }) => wanted.has(text));
}
