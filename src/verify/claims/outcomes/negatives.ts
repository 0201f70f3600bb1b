import { isOneOf, lexicon, mentions, PREPOSITIONS } from '../lexicon.js';
import { says, wording } from '../wording.js';
import { leadingPhrase, type Spot } from '../words.js';
import { FAIL_WORDS, FAULTS, PASS_WORDS, passedIf, type Rule, TROUBLE } from './outcome.js';
import { selfCheckBefore } from './self-checks.js';

const ABSENCE = lexicon('no 0 without');
/** "No new errors" allows for old ones. */
const NOT_ABSENCE = lexicon(PREPOSITIONS, 'new additional');

/** "no type errors", "0 failures", "without a single failure". */
export function noFaults(spot: Spot): ReturnType<Rule> {
  if (!ABSENCE.has(spot.text)) return undefined;
  const fault = spot.after.slice(0, 3).findIndex(({ text }) => FAULTS.has(text));
  if (fault < 0 || mentions(spot.after.slice(0, fault), NOT_ABSENCE) || mentions(spot.before, FAIL_WORDS))
    return undefined;
  const countsTests = spot.text === '0' && spot.after[fault]?.text.startsWith('fail');
  const implies = selfCheckBefore(spot) ?? (countsTests ? 'tests' : undefined);
  return { result: passedIf(true, spot), takesObject: true, implies };
}

/** "The errors are gone", "I cleared all the warnings", "it no longer complains". */
export function faultsEnded(spot: Spot): ReturnType<Rule> {
  const { text, previous, next, words } = spot;
  const isCleared =
    text === 'cleared' && (isOneOf(next, 'all every') || (previous === 'been' && says(words, ALL_OF_THEM)));
  if ((isCleared || text === 'gone') && mentions(words, FAULTS))
    return { result: passedIf(true, spot), takesObject: isCleared };
  if (text !== 'no-longer') return undefined;
  // In "no longer works because of errors" it is the working that has ended.
  const ended = leadingPhrase(spot.after).slice(0, 4);
  const isOver = (mentions(ended, TROUBLE) && !mentions(ended, PASS_WORDS)) || OBJECTING.has(next);
  return isOver ? { result: 'passed', takesObject: true } : undefined;
}

const EMPTY_RUN = wording(
  '… found|collected|ran|executed no|0 tests',
  '… found|collected|ran|executed no|0 tests to|at run|all',
  'no|0 tests were|was? ran|run|found|collected|executed',
);

/** "It found no tests to run", "no tests ran": whatever the exit code was, nothing passed. */
export function emptyRun({ text, next, words }: Spot): ReturnType<Rule> {
  return ABSENCE.has(text) && next === 'tests' && says(words, EMPTY_RUN)
    ? { result: 'not-run', takesObject: true }
    : undefined;
}

const ALL_OF_THEM = wording('… all …');
const OBJECTING = lexicon('complain complains complained complaining object objects objected yelling');
const FINDING = lexicon(`
  report reports reported find finds found show shows showed flag flags flagged raise raises raised produce up has had got`);
const NO_FINDING = wording(
  'nothing|anything …',
  'any|a *? error*|issue*|problem*|warning*|failure*|violation*|complaint* …',
);
const NO_INPUT = wording('* to run|check|lint|test|scan …');
/** All that may follow a denied objection. In "does not complain about imports" only one thing is let through. */
const NO_LIMIT = wording('now|anymore|again|either|once?', 'at all', 'to|about anything', 'to|about any of it');
const NEGATIVE_SUBJECT = wording('none|nothing|neither …', 'no test|tests|spec|specs …');

/** Success told by a negative: "finds nothing", "doesn't complain", "none fail". */
export function noObjection(spot: Spot): ReturnType<Rule> {
  const { text, mood, previous, next } = spot;
  if (text !== 'none' && ![FAIL_WORDS, FINDING, OBJECTING].some((verbs) => verbs.has(text))) return undefined;
  const { before, after } = spot;
  if (mood === 'denied' && text === 'none' && FAULTS.has(after[1]?.text ?? '') && next !== 'of')
    return { result: 'passed', takesObject: true };
  const noneDo = says(before, NEGATIVE_SUBJECT);
  if (noneDo && FAIL_WORDS.has(text)) return { result: 'passed', takesObject: isOneOf(text, 'broke breaks breaking') };
  const isDenied = noneDo || isOneOf(previous, 'not no-longer');
  const findsNone =
    FINDING.has(text) && (isDenied || next === 'nothing') && says(after, NO_FINDING) && !says(after, NO_INPUT);
  return findsNone || (isDenied && OBJECTING.has(text) && says(after, NO_LIMIT)) ? { result: 'passed' } : undefined;
}
