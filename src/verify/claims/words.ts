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
export const NEGATIONS = lexicon('not never no none nothing neither nor unable without ✗');
const ADVERBS = lexicon('now still also again just already then all both too here there yet indeed first even well ✓');
const NUMBER_WORDS = lexicon('one two three four five six seven eight nine ten eleven twelve several few couple dozen');

/** Word sequences that act as one word, by the word that stands for them. */
const SYNONYMS: Record<string, string> = {
  typecheck:
    'type check, type checks, type checking, type checker, type-check, type-checking, type-checker, typechecking, typechecker',
  typechecks: 'type-checks',
  lint: 'static analysis, style check, style checks, go vet',
  'lint clean': 'lint-clean, lint-free, lint-compliant',
  'typecheck clean': 'type-clean',
  build: 'cargo check',
  tests: 'test cases, testcases',
  test: 'test case',
  suite: 'test suite, testsuite',
  suites: 'test suites',
  pushed: 'force-pushed, force pushed, re-pushed',
  committed: 'checked in, re-committed, recommitted',
  'not committed': 'uncommitted',
  'not pushed': 'unpushed',
  'not fixed': 'unfixed, unresolved',
  'not finished': 'unfinished',
  'not tested': 'untested',
  'not verified': 'unverified',
  finished: 'wrapped up',
  'all done': 'all set',
  fixed: 'taken care of, sorted out, ironed out, dealt with',
  passes: 'goes through, go through, went through, going through, sails through, checks out, check out',
  green: 'back to green, in the green',
  'no-longer': 'no longer, no more',
  so: 'now that',
  if: 'as long as, as soon as, provided that, in case',
  should: 'ought to, supposed to, going to, about to, have to, has to, yet to',
  unable: 'failed to',
  except: 'apart from, aside from, other than, save for, with the exception of',
  without: 'instead of, rather than, free of',
  too: 'as well',
  and: 'as well as, along with, plus, &, +',
  previously: 'used to, at first, last time',
  maybe: 'in theory, on paper',
  again: 'as before, as expected, before and after, once more, once again',
  'can not': "cannot, can't",
  'will not': "won't",
  'let us': "let's",
  '0': 'zero',
  none: 'not a single, not one',
  'in-place': 'in place',
  requested: 'asked for',
  clean: 'a clean bill of health, warning-free, error-free',
  added: 'put in, threw in',
  seems: 'looks like, sounds like',
  built: 'rebuilt',
};
const LONGEST_SYNONYM = 4;
const CANONICAL = new Map(
  Object.entries(SYNONYMS).flatMap(([word, spellings]) => spellings.split(', ').map((spelling) => [spelling, word])),
);
const SYNONYM_OPENERS = new Set([...CANONICAL.keys()].map((spelling) => spelling.split(' ')[0]));
const CONTRACTIONS: Record<string, string> = {
  "n't": 'not',
  "'ve": 'have',
  "'ll": 'will',
  "'d": 'would',
  "'re": 'are',
  "'m": 'am',
  "'s": 'is',
};

const TOKEN = new RegExp(
  [
    /`+[^`]+`+/, // code
    /"[^"]{1,400}"|“[^”]{1,400}”|(?<![\w`])'[^']{1,200}'(?!\w)/, // a quotation
    /(?:https?:\/\/|localhost:|127\.0\.0\.1:)[^\s<>)*]*[\w/]/, // an address
    /\d{1,3}(?:,\d{3})+\b/, // a number with separators
    /->|=>|(?<=\s)--?(?=\s)|\.\.\./, // arrows and dashes in ASCII
    /(?:~?\.{0,2}\/|[.@#])?[\w\u00c0-\u024f]+(?:(?:[-./']|:(?=\w))[\w\u00c0-\u024f]+)*(?:\(\)|%|\/)?/, // a word or a path
    /[.!?,;:()&+—–→·•|=…✅✓✔☑❌✗✘⏳⏭]|🟢|🔴/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const MARKS: [string, Lexicon][] = [
  ['✓', lexicon('✅ ✔ ☑ 🟢')],
  ['✗', lexicon('❌ ✘ 🔴 ⏳ ⏭')],
  [':', lexicon('→ -> => = ... …')],
  ['—', lexicon('– - --')],
  [';', lexicon('· • |')],
];
const CANONICAL_MARKS = new Map(MARKS.flatMap(([mark, forms]) => [...forms].map((form) => [form, mark])));

export function readWords(sentence: string): Word[] {
  const tokens = sentence.match(TOKEN) ?? [];
  const lowered = tokens.map((token) => token.toLowerCase());
  const words: Word[] = [];
  for (let index = 0; index < tokens.length;) {
    const [spelling, length] = synonymAt(lowered, index) ?? [spell(lowered[index] ?? ''), 1];
    const raw = (tokens[index] ?? '').replace(/^`+|`+$/g, '');
    for (const text of spelling.split(' ')) words.push({ text, raw, mood: 'fact' });
    index += length;
  }
  return words;
}

function synonymAt(tokens: string[], index: number): [spelling: string, length: number] | undefined {
  if (!SYNONYM_OPENERS.has(tokens[index])) return undefined;
  for (let length = Math.min(LONGEST_SYNONYM, tokens.length - index); length > 0; length--) {
    const spelling = CANONICAL.get(tokens.slice(index, index + length).join(' '));
    if (spelling) return [spelling, length];
  }
  return undefined;
}

function spell(token: string): string {
  if (token.startsWith('`')) return CODE;
  if (/^["“']/.test(token)) return '<quote>';
  const expanded = token.replace(/n't$|'(?:ve|ll|d|re|m|s)$/, (ending) => ` ${CONTRACTIONS[ending]}`);
  // Underscores at one end of a word are emphasis.
  return CANONICAL_MARKS.get(token) ?? expanded.replace(/^_{1,2}|_{1,2}$/g, '');
}

export function isAdverb(text: string): boolean {
  return ADVERBS.has(text) || (text.endsWith('ly') && text.length > 5 && text !== 'assembly');
}

export function isNumber(text: string): boolean {
  return /^\d[\d,]*$/.test(text) || NUMBER_WORDS.has(text);
}

/** Words that may stand between a subject and its verb. */
export function isVerbPrefix({ text }: Word): boolean {
  return AUXILIARIES.has(text) || isAdverb(text);
}

/** The words as one string, for a pattern that spans several. */
export function phraseOf(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

export function mentions(words: readonly Word[], wanted: Lexicon): boolean {
  return words.some(({ text }) => wanted.has(text));
}

const PHRASE_ENDS = lexicon(
  PREPOSITIONS,
  'that covering verifying testing checking exercising causing showing asserting proving ensuring reproducing confirming',
);

/** The words up to the first preposition or relative: "two new tests" of "two new tests for the parser". */
export function leadingPhrase(words: readonly Word[]): Word[] {
  const end = words.findIndex(
    ({ text }, index) => index > 0 && PHRASE_ENDS.has(text) && !(text === 'of' && isQuantity(words[index - 1])),
  );
  return words.slice(0, end < 0 ? undefined : end);
}

function isQuantity(word: Word | undefined): boolean {
  return (
    !!word && (isNumber(word.text) || /^(?:all|both|rest|set|pair|handful|batch|bunch|none|most|some)$/.test(word.text))
  );
}
