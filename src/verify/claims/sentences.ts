import { lexicon } from './lexicon.js';
import { markMoods } from './mood.js';
import { readWords } from './tokens.js';
import type { Clause, Word } from './words.js';

export interface Sentence {
  text: string;
  clauses: Clause[];
}

const JOINTS = lexicon(`
  , ; : — ( ) and or nor but so then because though although however while whereas which where when whenever if unless
  until once except`);
const FULL_STOPS = lexicon('. ! ?');
/** Code and quotations are matched so that a full stop inside them is passed over. */
const SENTENCE_END = /`+[^`]+`+|"[^"]{1,400}"|“[^”]{1,400}”|\b(?:e\.g|i\.e|vs|etc)\.|\.\.\.|([.!?])(?=\s)/g;
/** No real sentence is longer, and the rules look back and forth within one. */
const MAX_WORDS = 120;

/** Splits a line into sentences and clauses, and gives each word its mood. */
export function readSentences(line: string): Sentence[] {
  return splitSentences(plainText(line)).map((text) => {
    const clauses = splitClauses(tickedAsPast(readWords(text).slice(0, MAX_WORDS)));
    markMoods(clauses, text.endsWith('?'));
    return { text, clauses };
  });
}

const PAST_TENSES = new Map(
  Object.entries({
    fix: 'fixed',
    resolve: 'resolved',
    add: 'added',
    write: 'wrote',
    commit: 'committed',
    push: 'pushed',
  }),
);

/** A ticked order has been carried out: "✓ Add tests" says "added tests". */
function tickedAsPast(words: Word[]): Word[] {
  const [tick, verb, next] = words;
  const past = tick?.text === '✓' && verb && PAST_TENSES.get(verb.text);
  // In "✓ Commit: abc1234" and "✓ Fix verified" it is a noun.
  const isNoun = next && /^(?::|is|hash|message|<code>)$|ed$|ful$/.test(next.text);
  return past && !isNoun ? [{ ...verb, text: past }, ...words.slice(2)] : words;
}

function plainText(line: string): string {
  return (
    line
      .replace(/(`+[^`]+`+)|~~[^~]+~~|\*+/g, '$1')
      .replace(/\[([^[\]]{1,200})\]\([^()]{1,400}\)/g, '$1')
      .replaceAll('’', "'")
      // "Lint: ✓ Tests: ✓" is two statements.
      .replace(/(: [✅✓✔]\uFE0F?) +(?=\w+:)/g, '$1; ')
      // A question that the writer answers is a label and its value.
      .replace(/\? (?=(?:also )?(?:yes|yep|no|nope|not yet|(?:all )?(?:green|clean|passing))[.,!])/gi, ': ')
  );
}

function splitSentences(text: string): string[] {
  const ends = [...text.matchAll(SENTENCE_END)].filter((match) => match[1]).map((match) => match.index + 1);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]).trim()).filter(Boolean);
}

function splitClauses(words: Word[]): Clause[] {
  const clauses: Clause[] = [];
  let clause: Clause = { joints: [], words: [] };
  for (const word of words) {
    if (JOINTS.has(word.text)) {
      if (clause.words.length > 0) clause = { joints: [], words: [] };
      clause.joints.push(word.text);
    } else if (!FULL_STOPS.has(word.text)) {
      if (clause.words.length === 0) clauses.push(clause);
      clause.words.push(word);
      // In "tests ✓ lint ✓" each mark closes its clause, and in "✓ tests ✓ lint" each opens one.
      if (word.text === '✓' && clause.words.length > 1) {
        const opens = clause.words[0]?.text === '✓';
        clause = { joints: [';'], words: opens ? clause.words.splice(-1) : [] };
        if (opens) clauses.push(clause);
      }
    }
  }
  return clauses;
}
