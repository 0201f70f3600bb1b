import { AUXILIARIES, isOneOf, lexicon, mentions } from './lexicon.js';
import { markMoods } from './mood.js';
import { putPlainly } from './paraphrases.js';
import { readWords } from './tokens.js';
import { says, wording } from './wording.js';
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
    const clauses = withSubjectResumed(splitClauses(putPlainly(readWords(text).slice(0, MAX_WORDS))));
    markMoods(clauses, text.endsWith('?'));
    return { text, clauses };
  });
}

function plainText(line: string): string {
  return (
    line
      .replace(/(`+[^`]+`+|\d\*+\d)|~~[^~]+~~|\*+/g, '$1')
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

const SHORT_SUBJECT = wording('the|my|your|that|this|all * *? *?');
const BARE_PREDICATE = wording('is|are|has|have|now|no-longer …');

/** In "The build, which was failing, now succeeds" the last clause gets its subject back. */
function withSubjectResumed(clauses: Clause[]): Clause[] {
  const [subject, aside, predicate] = clauses;
  if (!subject || !aside || !predicate) return clauses;
  const isSetOff = aside.joints[0] === ',' && predicate.joints.join() === ',';
  const describes = aside.joints.includes('which') || isOneOf(aside.words[0], 'a an');
  const isSubject = says(subject.words, SHORT_SUBJECT) && !mentions(subject.words, AUXILIARIES);
  if (!isSetOff || !describes || !isSubject || !says(predicate.words, BARE_PREDICATE)) return clauses;
  return clauses.with(2, { ...predicate, words: [...structuredClone(subject.words), ...predicate.words] });
}
