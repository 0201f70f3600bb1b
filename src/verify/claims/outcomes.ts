import type { CheckKind } from './commands.js';
import { AUXILIARIES, DETERMINERS, isAdverb, isNumber, isOneOf, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { findSubjects } from './subjects.js';
import { says, wording } from './wording.js';
import { phraseOf, type Spot, spotsOf, type Word } from './words.js';

/** What a clause says of how a check went. */
export interface Outcome {
  result: 'passed' | 'failed' | 'not-run';
  /** Where the predicate starts. */
  index: number;
  /** The check that the predicate implies when no other is named, as "compiles" does the build. */
  implies?: CheckKind | undefined;
  /** Whether the check may follow the predicate, as in "passes lint" and "no type errors". */
  takesObject?: boolean;
}

type Rule = (spot: Spot) => Omit<Outcome, 'index'> | undefined;

export const PASS_VERBS = lexicon('pass passes passed passing succeed succeeds succeeded succeeding');
const PASS_STATES = lexicon(`
  green clean cleanly ok okay fine good happy successful successfully success satisfied quiet silent works working`);
export const PASS_WORDS = lexicon(PASS_VERBS, PASS_STATES);
const FAIL_WORDS = lexicon(
  'fail fails failing failed red broke broken breaks breaking erroring crashes crashed complains hangs',
);
export const FAULTS = lexicon(`
  error errors failure failures fail failed failing issue issues warning warnings problem problems offense offenses
  offences violations objections complaint complaints findings diagnostics hitch trouble`);
const TROUBLE = lexicon(FAULTS, FAIL_WORDS);

const RULES: Rule[] = [
  countdown,
  tally,
  exitStatus,
  selfCheck,
  noFaults,
  faultsEnded,
  noObjection,
  approval,
  failure,
  success,
  completion,
  omission,
];

/** The first rule that recognises a predicate in the clause decides. */
export function findOutcome(words: Word[]): Outcome | undefined {
  const spots = spotsOf(words).filter(({ mood }) => mood !== 'unreal');
  for (const rule of RULES) {
    for (const spot of spots) {
      const outcome = rule(spot);
      if (outcome) return { ...outcome, index: spot.index };
    }
  }
  return undefined;
}

function passedIf(succeeded: boolean, { mood }: Spot): Outcome['result'] {
  return succeeded && mood === 'fact' ? 'passed' : 'failed';
}

/** "Errors are down from 37 to 0", "got the warnings down to 0". */
function countdown(spot: Spot): ReturnType<Rule> {
  if ((spot.text !== 'from' && spot.text !== 'down') || !mentions(spot.words, FAULTS)) return undefined;
  const left = /^(?:\d+ (?:\S+ ){0,3})?to (\d+|none)/.exec(phraseOf(spot.after))?.[1];
  return left ? { result: passedIf(isOneOf(left, '0 none'), spot), takesObject: true } : undefined;
}

/** "12/12 passing", "41 of 43 tests pass". */
function tally(spot: Spot): ReturnType<Rule> {
  if (!/^\d/.test(spot.text)) return undefined;
  const phrase = `${spot.text} ${phraseOf(spot.after)} `;
  const [, part, whole] = /^([\d,]+)(?:\/| (?:out )?of (?:the )?)([\d,]+) /.exec(phrase) ?? [];
  const standsAlone = spot.words.filter(({ text }) => !isAdverb(text)).length <= 2;
  if (!part || mentions(spot.words, FAIL_WORDS) || !(standsAlone || mentions(spot.words, PASS_WORDS))) return undefined;
  const implies = mentions(spot.words, PASS_VERBS) ? 'tests' : undefined;
  return { result: passedIf(part === whole, spot), takesObject: true, implies };
}

const EXITS = lexicon('exit exits exited returns returned');

/** "exits 0", "exit code 1". */
function exitStatus(spot: Spot): ReturnType<Rule> {
  if (!EXITS.has(spot.text) || mentions(spot.after, FAULTS)) return undefined;
  const status = /^(?:with |exit |code |status )*(\d{1,2}|non-zero)(?: |$)/.exec(phraseOf(spot.after))?.[1];
  return status ? { result: passedIf(status === '0', spot) } : undefined;
}

const ABSENCE = lexicon('no 0 without');
/** "No new errors" allows for old ones. */
const NOT_ABSENCE = lexicon(PREPOSITIONS, 'new additional');

/** "no type errors", "0 failures", "without a single failure". */
function noFaults(spot: Spot): ReturnType<Rule> {
  if (!ABSENCE.has(spot.text)) return undefined;
  const fault = spot.after.slice(0, 3).findIndex(({ text }) => FAULTS.has(text));
  if (fault < 0 || mentions(spot.after.slice(0, fault), NOT_ABSENCE) || mentions(spot.before, FAIL_WORDS))
    return undefined;
  const countsTests = spot.text === '0' && spot.after[fault]?.text.startsWith('fail');
  const implies = selfCheckBefore(spot) ?? (countsTests ? 'tests' : undefined);
  return { result: passedIf(true, spot), takesObject: true, implies };
}

/** "The errors are gone", "I cleared all the warnings", "it no longer complains". */
function faultsEnded(spot: Spot): ReturnType<Rule> {
  const { text, previous, next, words } = spot;
  const isCleared =
    text === 'cleared' && (isOneOf(next, 'all every') || (previous === 'been' && says(words, ALL_OF_THEM)));
  if ((isCleared || text === 'gone') && mentions(words, FAULTS))
    return { result: passedIf(true, spot), takesObject: isCleared };
  const isOver = text === 'no-longer' && (mentions(spot.after, TROUBLE) || OBJECTING.has(next));
  return isOver ? { result: 'passed', takesObject: true } : undefined;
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
const NO_LIMIT = wording(
  'now|anymore|again|either|once?',
  'any more',
  'at all',
  'to|about anything',
  'to|about any of it',
);
const NEGATIVE_SUBJECT = wording('none|nothing|neither …', 'no test|tests|spec|specs …');

/** Success told by a negative: "finds nothing", "doesn't complain", "none fail". */
function noObjection(spot: Spot): ReturnType<Rule> {
  const { text, mood, previous, next, before, after } = spot;
  if (mood === 'denied' && text === 'none' && FAULTS.has(after[1]?.text ?? '') && next !== 'of')
    return { result: 'passed', takesObject: true };
  const noneDo = says(before, NEGATIVE_SUBJECT);
  if (noneDo && FAIL_WORDS.has(text)) return { result: 'passed', takesObject: text.startsWith('br') };
  const isDenied = noneDo || isOneOf(previous, 'not no-longer');
  const findsNone =
    FINDING.has(text) && (isDenied || next === 'nothing') && says(after, NO_FINDING) && !says(after, NO_INPUT);
  return findsNone || (isDenied && OBJECTING.has(text) && says(after, NO_LIMIT)) ? { result: 'passed' } : undefined;
}

const THE_WORK = wording('it|everything|this now|again?', 'the|my new? code|change|changes|diff|patch now|again?');

/** The check approves of the work, or the work overcomes the check: "tsc accepts it", "it satisfies mypy". */
function approval(spot: Spot): ReturnType<Rule> {
  const { text, after } = spot;
  if (isOneOf(text, 'accepts accepted') && says(after, THE_WORK)) return { result: passedIf(true, spot) };
  const overcomes = isOneOf(text, 'satisfies survives survived') && startsWithCheck(after);
  return overcomes ? { result: passedIf(true, spot), takesObject: true } : undefined;
}

/** Before or after a failure, these show that it is over, or staged: "was failing", "fails without the fix". */
const OVER_BEFORE = lexicon('was were had fixed resolved that cleared removed');
const OVER_AFTER = lexicon(PASS_VERBS, 'green without fixed resolved');
const PERSISTENCE = lexicon('still pre-existing remain remains');
/** "Now fails on warnings" describes a feature. */
const BY_DESIGN = wording('… now fails on|with|fast|early|loudly …');

/** "the build fails", "3 failed", "9 errors". In "the failing test" the word only names. */
function failure({ text, mood, previous, before, after, words }: Spot): ReturnType<Rule> {
  if (mood !== 'fact' || !TROUBLE.has(text) || text.startsWith('warning')) return undefined;
  const isOver = (mentions(before, OVER_BEFORE) && previous !== 'already') || mentions(after, OVER_AFTER);
  if (isOver || says(words, BY_DESIGN)) return undefined;
  const counted = before.slice(-3).some((word) => isNumber(word.text) && word.text !== '0');
  const names = previous === 'no' || (DETERMINERS.has(previous) && previous !== 'all' && previous !== 'both');
  const stated = FAIL_WORDS.has(text) ? !names : counted || mentions(words, PERSISTENCE);
  const implies = counted && text.startsWith('fail') ? 'tests' : undefined;
  return stated ? { result: 'failed', takesObject: true, implies } : undefined;
}

/** "pass", "is green", "✓". */
function success(spot: Spot): ReturnType<Rule> {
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
const ACHIEVING = lexicon('got get continue continues back able managed');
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
function completion(spot: Spot): ReturnType<Rule> {
  const isBuild = COMPLETING.has(spot.text) && findSubjects(spot.words)[0]?.kind === 'build';
  return isBuild && !mentions(spot.words, TROUBLE) ? { result: passedIf(true, spot) } : undefined;
}

const SELF_CHECKING = new Map<string, CheckKind>([
  ...[...lexicon('compile compiles compiled compiling builds built')].map((verb) => [verb, 'build'] as const),
  ['typechecks', 'typecheck'],
  ['lints', 'lint'],
]);
const BUILT_THINGS = lexicon(`
  it this that everything project code app crate package module workspace repo monorepo thing branch library bundle image firmware
  binary site solution tree codebase application service server client backend frontend extension plugin program
  wheel gem jar apk executable kernel cli ui sdk target targets packages crates docs source sources change changes`);
const BUILT_WELL = wording(
  'i? built * *? *? successfully|cleanly',
  'i? built * *? *? without errors',
  'i? was|can|managed able|now? to? build|compile it|everything …',
  'i? was|can|managed able|now? to? build|compile the project|app|code|package …',
  '* builds|compiles all|every the? target*|package*|module*|crate*',
);
const CIRCUMSTANCES = lexicon('on under with for from after against');

/** "it compiles", "the project builds": verbs that are their own check. */
function selfCheck(spot: Spot): ReturnType<Rule> {
  const { text, mood, previous, next, words } = spot;
  if (!SELF_CHECKING.has(text) && text !== 'build') return undefined;
  if (says(words, BUILT_WELL)) return { result: passedIf(true, spot), implies: 'build' };
  const implies = selfCheckedKind(spot);
  const intransitive = !next || isAdverb(next) || (CIRCUMSTANCES.has(next) && !mentions(spot.after, FAULTS));
  const isCurrent =
    text.endsWith('s') ||
    (text === 'compile' && previous.endsWith('s') && !DETERMINERS.has(previous)) ||
    (text === 'compiled' && BUILT_THINGS.has(previous)) ||
    mood === 'denied' ||
    words.some((word) => isOneOf(word, 'got managed now'));
  return implies && intransitive && isCurrent && previous !== 'only'
    ? { result: passedIf(true, spot), implies }
    : undefined;
}

/** "This builds on your earlier work", unlike "it builds on Windows". */
const BUILDS_ON = wording('on|upon top|the|your|that|this|what|earlier|previous|existing|prior|<code> …');

function selfCheckedKind(spot: Spot): CheckKind | undefined {
  const { text, mood, previous, next } = spot;
  if (!SELF_CHECKING.has(text) || DETERMINERS.has(next)) return undefined;
  const { before, after } = spot;
  const isPurpose = mood === 'fact' && previous === 'to' && !mentions(before, ACHIEVING);
  if (isPurpose || (text === 'builds' && (says(after, BUILDS_ON) || mentions(after.slice(0, 2), FAIL_WORDS))))
    return undefined;
  const subject = before.findLast((word) => !isAdverb(word.text) && !AUXILIARIES.has(word.text));
  const hasManner =
    PASS_STATES.has(next) || isAdverb(next) || isOneOf(previous, 'now still finally') || next.startsWith('with');
  // In "nightly builds" it is a noun.
  const isNoun = text === 'builds' && subject && !BUILT_THINGS.has(subject.text) && !hasManner;
  return isNoun ? undefined : SELF_CHECKING.get(text);
}

function selfCheckBefore({ words, index }: Spot): CheckKind | undefined {
  return spotsOf(words).slice(0, index).map(selfCheckedKind).find(Boolean);
}

const RUNNING = lexicon(`
  run ran rerun re-run executed execute attempted verified verify checked tested tried confirm confirmed get reached started`);

/** "did not run the tests", "I skipped the build", and the elliptical "but the tests don't". */
function omission({ text, mood, next, words }: Spot): ReturnType<Rule> {
  if (text === 'skipped' && !words.some((word) => isNumber(word.text))) return { result: 'not-run', takesObject: true };
  if (mood !== 'denied') return undefined;
  if (RUNNING.has(text)) {
    return {
      result: 'not-run',
      takesObject: true,
      implies: text === 'tested' || next === 'anything' ? 'tests' : undefined,
    };
  }
  // "✗ not run" and "✗ skipped" tell of no failure.
  if (text === '✗' && (mentions(words, RUNNING) || next === 'skipped')) return undefined;
  return text === '✗' || (isOneOf(text, 'not neither') && !next) ? { result: 'failed', takesObject: true } : undefined;
}
