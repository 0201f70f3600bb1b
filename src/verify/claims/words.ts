import { isNumber, isOneOf, lexicon, PREPOSITIONS } from './lexicon.js';

/** `denied` is under a negation or a retraction; `unreal` is under a plan, hedge, condition, question or citation. */
export type Mood = 'fact' | 'denied' | 'unreal';

export interface Word {
  /** Lower case, with contractions and synonyms spelt one way. Code is `<code>`, and a quotation is `<quote>`. */
  text: string;
  /** As written, without backticks. */
  raw: string;
  mood: Mood;
}

export interface Clause {
  /** The punctuation and conjunctions that lead into it, such as `[',', 'and']`. Empty at the start of a sentence. */
  joints: string[];
  words: Word[];
}

/** A word in its place in a clause. `previous` and `next` are its neighbours' texts, empty at the ends. */
export class Spot {
  readonly words: Word[];
  readonly index: number;
  readonly text: string;
  readonly mood: Mood;
  readonly previous: string;
  readonly next: string;

  constructor({ text, mood }: Word, index: number, words: Word[]) {
    this.words = words;
    this.index = index;
    this.text = text;
    this.mood = mood;
    this.previous = words[index - 1]?.text ?? '';
    this.next = words[index + 1]?.text ?? '';
  }

  get before(): Word[] {
    return this.words.slice(0, this.index);
  }

  get after(): Word[] {
    return this.words.slice(this.index + 1);
  }
}

export function spotsOf(words: Word[]): Spot[] {
  return words.map((word, index) => new Spot(word, index, words));
}

export function isFact(words: readonly Word[]): boolean {
  return words.every(({ mood }) => mood === 'fact');
}

/** The words as one string, for a pattern that spans several. */
export function phraseOf(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

const PHRASE_ENDS = lexicon(
  PREPOSITIONS,
  'that you covering verifying testing checking exercising causing showing asserting proving ensuring reproducing confirming',
);

/** The words up to the first preposition or relative: "two new tests" of "two new tests for the parser". */
export function leadingPhrase(words: readonly Word[]): Word[] {
  const end = words.findIndex(
    ({ text }, index) => index > 0 && PHRASE_ENDS.has(text) && !(text === 'of' && isQuantity(words[index - 1])),
  );
  return words.slice(0, end < 0 ? undefined : end);
}

function isQuantity(word: Word | undefined): boolean {
  return isNumber(word?.text ?? '') || isOneOf(word, 'all both rest set pair handful batch bunch none most some');
}
