import {
  AUXILIARIES,
  CODE,
  DETERMINERS,
  isAdverb,
  isNumber,
  isOneOf,
  lexicon,
  mentions,
  NEGATIONS,
  PREPOSITIONS,
} from './lexicon.js';
import { FAULTS, type Outcome, PASS_WORDS } from './outcomes/outcome.js';
import type { Subject } from './subjects.js';
import type { Word } from './words.js';

/** Nouns that leave the check as the subject: "the lint step", "type errors". */
const CHECK_HEADS = lexicon(`
  run runs step job check checks command target task script stage result results status output file files
  gate gates steps jobs commands stages targets error errors warnings issues failures`);
const LINKING_VERBS = lexicon(`
  come comes came back ran go goes went finish finishes finished complete completes completed report reports reported reporting
  find finds found shows showed gives gave returns returned look looks continue continues turned exits exited
  produces produced up emits raises ends ended down says prints flag flags flagged see saw raised gave got`);
const PRONOUNS = lexicon(
  'it they them everything i we there other others rest remaining final current state examples assertions total environment environments',
);
const FUNCTION_WORDS = lexicon(
  AUXILIARIES,
  DETERMINERS,
  NEGATIONS,
  PRONOUNS,
  LINKING_VERBS,
  CHECK_HEADS,
  PASS_WORDS,
  'with to of left 100% pre-existing unrelated',
);
const PLACES = lexicon('in for from to into by about unlike');
/** "This makes the test pass regardless" and "why the build passes" report no run. */
const EMBEDDERS = lexicon('makes making keeps getting lets how why');
/** Words that open a description of the subject, after which its predicate may still come. */
const POSTMODIFIERS = lexicon(PREPOSITIONS, 'covering related inspected checked scanned');
/** Words in -ed that may stand before a check's name without making a sentence of it. */
const NOT_FINITE = lexicon('confirmed verified related affected targeted focused');

/** Whether a check that a clause names is what its outcome is said of. */
export function agrees(words: Word[], subject: Subject, outcome: Outcome): boolean {
  if (subject.index > outcome.index) return !!outcome.takesObject && isObject(words, subject, outcome);
  return standsAsSubject(words, subject.index) && reachesPredicate(words.slice(subject.index, outcome.index));
}

/** A word that brings no subject of its own into a clause. */
export function isFunctionWord({ text }: Word): boolean {
  return FUNCTION_WORDS.has(text) || isAdverb(text) || isNumber(text) || text.startsWith('-');
}

/** Whether a clause is no more than the name of a check. */
export function isNounPhrase(words: Word[], { index }: Subject): boolean {
  const before = words.slice(0, index);
  const hasVerb = before.some(({ text }, at) => isFinite(text) && !DETERMINERS.has(before[at - 1]?.text ?? ''));
  const after = words.slice(index + 1).find(({ text }) => !CHECK_HEADS.has(text) && !isAdverb(text) && text !== CODE);
  return !hasVerb && !mentions(before, PLACES) && (!after || PREPOSITIONS.has(after.text));
}

function isFinite(text: string): boolean {
  return AUXILIARIES.has(text) || text === 'wrote' || text === 'no' || (text.endsWith('ed') && !NOT_FINITE.has(text));
}

/** "The code in the tests is clean" is about the code, but "in CI the tests pass" is about the tests. */
function standsAsSubject(words: Word[], index: number): boolean {
  const before = words.slice(0, index);
  const place = before.findLastIndex(({ text }) => PLACES.has(text) || text === 'on');
  const isPlace = place > 0 && index - place <= 2 && !before.slice(0, place).every(isFunctionWord);
  return !mentions(before, EMBEDDERS) && !(isPlace && words[index]?.mood === 'fact');
}

/** Whether the words from a subject up to the predicate bring in no other subject, as "the test helper is clean" does. */
function reachesPredicate([subject, ...between]: Word[]): boolean {
  const first = between[0]?.text ?? '';
  if (subject?.text === 'testing' && between.length > 1) return false;
  // "A test that passes" describes, but "the test that failed passes" reports.
  if (first === 'that')
    return between.some((word) => isOneOf(word, 'i fail fails failed failing broke broken red')) || between.length > 2;
  const stranger = between.find((word) => !isFunctionWord(word) && word.text !== CODE);
  return !stranger || POSTMODIFIERS.has(stranger.text) || LINKING_VERBS.has(first) || first === 'i';
}

function isObject(words: Word[], subject: Subject, outcome: Outcome): boolean {
  const next = words[subject.index + 1];
  const endsPhrase = !next || isFunctionWord(next) || PREPOSITIONS.has(next.text) || FAULTS.has(next.text);
  // "✓ Added tests" ticks off a deed.
  return endsPhrase && (words[outcome.index]?.text !== '✓' || isNounPhrase(words, subject));
}
