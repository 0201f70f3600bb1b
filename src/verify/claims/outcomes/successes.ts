import { AUXILIARIES, DETERMINERS, isAdverb, isOneOf, lexicon, mentions, PREPOSITIONS } from '../lexicon.js';
import { findSubjects } from '../subjects.js';
import { says, wording } from '../wording.js';
import type { Spot, Word } from '../words.js';
import { ACHIEVING, PASS_STATES, PASS_VERBS, PASS_WORDS, passedIf, type Rule, TROUBLE } from './outcome.js';
import { selfCheckBefore } from './self-checks.js';

const THE_WORK = wording('it|everything|this now|again?', 'the|my new? code|change|changes|diff|patch now|again?');

/** The check approves of the work, or the work overcomes the check: "tsc accepts it", "it satisfies mypy". */
export function approval(spot: Spot): ReturnType<Rule> {
  const { text, after } = spot;
  if (isOneOf(text, 'accepts accepted') && says(after, THE_WORK)) return { result: passedIf(true, spot) };
  const overcomes = isOneOf(text, 'satisfies survives survived') && startsWithCheck(after);
  return overcomes ? { result: passedIf(true, spot), takesObject: true } : undefined;
}

/** "pass", "is green", "✓". */
export function success(spot: Spot): ReturnType<Rule> {
  const { text, index, before, next } = spot;
  if (text === '✓')
    return index > 0 || !mentions(spot.words, PASS_WORDS)
      ? { result: passedIf(true, spot), takesObject: index === 0 }
      : undefined;
  if (text === 'work' && spot.mood === 'denied' && !next) return { result: 'failed' };
  if (!PASS_WORDS.has(text) || isNoResult(spot)) return undefined;
  const takesObject = !isIntransitive(spot);
  const isCleanRun = says(spot.words, CLEAN_RUN);
  if (takesObject && !startsWithCheck(spot.after) && !isCleanRun) return undefined;
  const counted = PASS_VERBS.has(text) && before.some((word) => /^\d[\d,]*%?$/.test(word.text));
  const fallsShort = before.some((word) => SHORT_OF_ALL.has(word.text) || /^\d\d?(?:\.\d+)?%$/.test(word.text));
  return {
    result: passedIf(!fallsShort, spot),
    takesObject: takesObject || BEFORE_CHECK.has(next) || isCleanRun,
    implies: selfCheckBefore(spot) ?? (counted && !before.some((word) => word.text === 'checks') ? 'tests' : undefined),
  };
}

const SHORT_OF_ALL = lexicon('only most some few no 0');
/** "passes all the tests", "everything passes in pytest". */
const BEFORE_CHECK = lexicon('all both in under');
/** "We are green on the unit tests", "a clean run of the linter". */
const CLEAN_RUN = wording(
  'we|i? are|got? now? all? green|clean too? on|across * …',
  '… a? green|clean run|runs on|of|from * …',
  '… gave|got me? a green|clean run',
);
const ORDINALS = lexicon('a another first second one');

/** "Your tests are good", "the build script is fine". */
const REVIEW = wording('your … fine|good', '… script|file|files is|are fine|good …', 'the test is fine|good …');

/** Uses of these words that report no run. */
function isNoResult(spot: Spot): boolean {
  const { text, mood, previous, next } = spot;
  const isHistory = mood === 'fact' && text === 'passing' && (previous === 'was' || previous === 'were');
  const isPurpose = mood === 'fact' && previous === 'to' && !mentions(spot.before, ACHIEVING);
  const isNoun = text === 'pass' && spot.index === 1 && ORDINALS.has(previous);
  const isOpinion = (previous.startsWith('look') && text !== 'green') || says(spot.words, REVIEW);
  const modifiesVerb = (text === 'successfully' && next.endsWith('ed')) || (text === 'happy' && next === 'to');
  // "A clean build is slow."
  const modifiesNoun =
    (PASS_STATES.has(text) || spot.index === 0 || DETERMINERS.has(previous)) &&
    !isIntransitive(spot) &&
    mentions(spot.after, AUXILIARIES);
  const isOverlooking = isOneOf(text, 'silent quiet') && next === 'about';
  return isOverlooking || isHistory || isPurpose || isNoun || isOpinion || modifiesVerb || modifiesNoun;
}

const AFTER_PASSING = lexicon(PREPOSITIONS, PASS_STATES, 'everywhere either end-to-end today regardless unchanged');
const HANDING_OVER = lexicon('through over to into as by');

/** Whether "pass" means success here, rather than "hand over". */
function isIntransitive({ text, next }: Spot): boolean {
  const handsOver = ((PASS_VERBS.has(text) || text === 'works') && HANDING_OVER.has(next)) || next === 'to';
  return !next || isAdverb(next) || /^\d/.test(next) || (AFTER_PASSING.has(next) && !handsOver);
}

const CHECK_MODIFIERS = lexicon(
  'the a all both every its our your full whole entire existing unit integration production strict',
);

function startsWithCheck(words: Word[]): boolean {
  return findSubjects(words.filter(({ text }) => !CHECK_MODIFIERS.has(text)).slice(0, 1)).length > 0;
}

const COMPLETING = lexicon('completes completed finishes finished');

/** A build that "completes" has produced its output. Tests can complete and still fail. */
export function completion(spot: Spot): ReturnType<Rule> {
  const isBuild = COMPLETING.has(spot.text) && findSubjects(spot.words)[0]?.kind === 'build';
  return isBuild && !mentions(spot.words, TROUBLE) ? { result: passedIf(true, spot) } : undefined;
}
