import { isOneOf, lexicon } from './lexicon.js';
import { says, wording } from './wording.js';
import type { Word } from './words.js';

/** Each puts one roundabout construction plainly, so that no rule about a kind of claim has to know it. */
const PARAPHRASES = [
  withoutFrame,
  tickedAsPast,
  accomplishedAsPast,
  sequenceAsPast,
  stoppedAsNegation,
  anymoreAsNoLonger,
  absenceAsNo,
  changeAsVerb,
];

export function putPlainly(words: Word[]): Word[] {
  return PARAPHRASES.reduce((plainer, paraphrase) => paraphrase(plainer), words);
}

/** Openings that vouch for what follows, though their words are those of a plan or a citation. */
const FRAME = wording(
  'i? am? happy|glad|pleased to say|report|confirm that?',
  'i can now? say|report that?',
  'you will be happy|glad|pleased to hear|know|see that?',
  'needless to say',
  'not only',
);
const FRAME_ENDS = lexicon('say report confirm hear know see that only');
const LONGEST_FRAME = 7;

/** "I'm happy to say that it builds" says "it builds". */
function withoutFrame(words: Word[]): Word[] {
  const last = words
    .slice(0, LONGEST_FRAME)
    .findLastIndex(({ text }, at) => FRAME_ENDS.has(text) && says(words.slice(0, at + 1), FRAME));
  return words.slice(last + 1);
}

const DEEDS = [
  ['fix', 'fixing', 'fixed'],
  ['resolve', 'resolving', 'resolved'],
  ['solve', 'solving', 'solved'],
  ['add', 'adding', 'added'],
  ['write', 'writing', 'wrote'],
  ['commit', 'committing', 'committed'],
  ['push', 'pushing', 'pushed'],
] as const;
const PAST_OF_BASE = new Map<string, string>(DEEDS.map(([base, , past]) => [base, past]));
const PAST_OF_GERUND = new Map<string, string>(DEEDS.map(([, gerund, past]) => [gerund, past]));
/** After these the verb is a noun: "✓ Commit: abc1234", "✓ Fix verified". */
const AFTER_NOUN = wording(':|is|hash|message|<code>|*ed|*ful …');

/** A ticked order has been carried out: "✓ Add tests" says "added tests". */
function tickedAsPast(words: Word[]): Word[] {
  const [tick, verb, ...rest] = words;
  const past = tick?.text === '✓' && verb && PAST_OF_BASE.get(verb.text);
  return past && !says(rest, AFTER_NOUN) ? [{ ...verb, text: past }, ...rest] : words;
}

/** Verbs that imply that the verb after them came true. */
const BEFORE_BASE = wording('did', 'managed to', 'was|were|been able to');
const BEFORE_GERUND = wording('ended|wound up', 'succeeded in', 'took the liberty of', 'got around|round to');
const LONGEST_IMPLYING = 4;

/** "Managed to fix it", "did fix it" and "ended up fixing it" all say "fixed it". */
function accomplishedAsPast(words: Word[]): Word[] {
  const plain: Word[] = [];
  for (const word of words) {
    const past = PAST_OF_BASE.get(word.text) ?? PAST_OF_GERUND.get(word.text);
    const implying = PAST_OF_BASE.has(word.text) ? BEFORE_BASE : BEFORE_GERUND;
    const recent = past ? plain.slice(-LONGEST_IMPLYING) : [];
    const start = recent.findIndex((_, at) => says(recent.slice(at), implying));
    if (past && start >= 0) plain.splice(start - recent.length, Infinity, { ...word, text: past });
    else plain.push(word);
  }
  return plain;
}

const OWN_SEQUENCE = wording('after *ing … , i *ed|ran|wrote|made …');

/** "After pushing, I opened a PR" says "pushed". "After pushing, open a PR" does not. */
function sequenceAsPast(words: Word[]): Word[] {
  const [, verb, ...rest] = words;
  const past = verb && PAST_OF_GERUND.get(verb.text);
  return past && says(words, OWN_SEQUENCE) ? [{ ...verb, text: past }, ...rest] : words;
}

/** "It stopped crashing" says "it no longer crashes". */
function stoppedAsNegation(words: Word[]): Word[] {
  return words.map((word, index) => {
    const ceases = word.text === 'stopped' && words[index + 1]?.text.endsWith('ing');
    return ceases && !isOneOf(words[index - 1], 'i not never') ? { ...word, text: 'no-longer' } : word;
  });
}

/** In "not any more tests" it is a quantity. */
const ANYMORE = wording('anymore …', 'any longer …', 'any more', 'any more .|!|,|;|and|but|now|after …');

/** "It does not crash any more" says "it no longer crashes". */
function anymoreAsNoLonger(words: Word[]): Word[] {
  const end = words.findIndex((word, at) => isOneOf(word, 'any anymore') && says(words.slice(at), ANYMORE));
  const not = words.slice(0, Math.max(0, end)).findLastIndex((word) => isOneOf(word, 'not , ; and but'));
  const negation = words[not];
  if (negation?.text !== 'not') return words;
  return words.toSpliced(end, words[end]?.text === 'any' ? 2 : 1).with(not, { ...negation, text: 'no-longer' });
}

const THERE_IS_NOT_ONE = wording('there is|are|was|were not a|an|any …');

/** "There isn't a type error left" says "there is no type error left". */
function absenceAsNo(words: Word[]): Word[] {
  const [, , not] = words;
  return not && says(words, THERE_IS_NOT_ONE) ? words.toSpliced(2, 2, { ...not, text: 'no' }) : words;
}

const CHANGE_AS_NOUN = wording(
  'made|applied the|a|this|that|these|those same|small|similar? change|changes|edit|edits to|in',
);
const LONGEST_CHANGE = 5;

/** "Made the same change to `a.ts`" says "changed `a.ts`". */
function changeAsVerb(words: Word[]): Word[] {
  const start = words.findIndex((word) => isOneOf(word, 'made applied'));
  const verb = words[start];
  if (!verb) return words;
  const phrase = words.slice(start, start + LONGEST_CHANGE);
  const last = phrase.findIndex((_, at) => says(phrase.slice(0, at + 1), CHANGE_AS_NOUN));
  return last < 0 ? words : words.toSpliced(start, last + 1, { ...verb, text: 'changed' });
}
