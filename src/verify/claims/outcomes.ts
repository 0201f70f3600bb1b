import { AUXILIARIES, DETERMINERS, isAdverb, isNumber, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { type CheckKind, findSubjects } from './subjects.js';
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
const FAIL_WORDS = lexicon('fail fails failing failed red broke broken breaks erroring crashes complains hangs');
export const FAULTS = lexicon(`
  error errors failure failures fail failed failing issue issues warning warnings problem problems offense offenses
  offences violations objections complaints findings diagnostics`);
const TROUBLE = lexicon(FAULTS, FAIL_WORDS);

const RULES: Rule[] = [
  countdown,
  tally,
  exitStatus,
  selfCheck,
  noFaults,
  noneReported,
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
  const left = /^(?:\d+ (?:\S+ ){0,3})?to (\d+)/.exec(phraseOf(spot.after))?.[1];
  return left ? { result: passedIf(left === '0', spot), takesObject: true } : undefined;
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

const FINDING = lexicon('report reports reported find finds found show shows flag flags raise produce up has');
const NO_THING = lexicon('nothing anything');
const NOT_ANY = lexicon('none nothing');

/** Success told by a negative: "finds nothing", "no longer complains", "none fail", "the errors are gone". */
function noneReported(spot: Spot): ReturnType<Rule> {
  const { text, mood, previous, next, words } = spot;
  if (text === 'cleared' && next === 'all' && mentions(words, FAULTS))
    return { result: passedIf(true, spot), takesObject: true };
  if (text === 'gone' && mentions(words, FAULTS)) return { result: passedIf(true, spot) };
  if (text === 'no-longer' && mentions(spot.after, TROUBLE)) return { result: 'passed', takesObject: true };
  if (mood !== 'denied') return undefined;
  if (text === 'none' && FAULTS.has(spot.after[1]?.text ?? '') && next !== 'of')
    return { result: 'passed', takesObject: true };
  const findsNone = FINDING.has(previous) && (NO_THING.has(text) || (text === 'any' && FAULTS.has(next)));
  const noneFail = FAIL_WORDS.has(text) && mentions(words.slice(0, 1), NOT_ANY);
  return findsNone || noneFail || (text === 'complain' && next !== 'about') ? { result: 'passed' } : undefined;
}

/** Before or after a failure, these show that it is over, or staged: "was failing", "fails without the fix". */
const OVER_BEFORE = lexicon('was were had fixed resolved that cleared removed');
const OVER_AFTER = lexicon(PASS_VERBS, 'green without fixed resolved');
const PERSISTENCE = lexicon('still pre-existing remain remains');
/** "Now fails on warnings" describes a feature. */
const BY_DESIGN = /\bnow fails (?:on|with|fast|early|loudly)\b/;

/** "the build fails", "3 failed", "9 errors". In "the failing test" the word only names. */
function failure({ text, mood, previous, before, after, words }: Spot): ReturnType<Rule> {
  if (mood !== 'fact' || !TROUBLE.has(text) || text.startsWith('warning')) return undefined;
  const isOver = (mentions(before, OVER_BEFORE) && previous !== 'already') || mentions(after, OVER_AFTER);
  if (isOver || BY_DESIGN.test(phraseOf(words))) return undefined;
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
  if (!PASS_WORDS.has(text) || isNoResult(spot)) return undefined;
  const takesObject = !isIntransitive(spot);
  if (takesObject && !startsWithCheck(spot.after) && !CLEAN_RUN.test(phraseOf(spot.words))) return undefined;
  const counted = PASS_VERBS.has(text) && before.some((word) => /^\d[\d,]*%?$/.test(word.text));
  const fallsShort = before.some((word) => SHORT_OF_ALL.has(word.text) || /^\d\d?(?:\.\d+)?%$/.test(word.text));
  return {
    result: passedIf(!fallsShort, spot),
    takesObject: takesObject || BEFORE_CHECK.has(next) || CLEAN_RUN.test(phraseOf(spot.words)),
    implies: selfCheckBefore(spot) ?? (counted && !before.some((word) => word.text === 'checks') ? 'tests' : undefined),
  };
}

const SHORT_OF_ALL = lexicon('only most some no 0 no-longer');
/** "passes all the tests", "everything passes in pytest". */
const BEFORE_CHECK = lexicon('all both in under');
/** "We are green on the unit tests", "a clean run of the linter". */
const CLEAN_RUN = /^(?:(?:we|i|are|got|a|all|now) )*(?:green|clean) (?:on|across|runs? (?:on|of|from)) /;
const ACHIEVING = lexicon('got get continue continues back');
const ORDINALS = lexicon('a another first second one');

/** Uses of these words that report no run. */
function isNoResult(spot: Spot): boolean {
  const { text, mood, previous, next } = spot;
  const isHistory = mood === 'fact' && text === 'passing' && (previous === 'was' || previous === 'were');
  const isPurpose = mood === 'fact' && previous === 'to' && !mentions(spot.before, ACHIEVING);
  const isNoun = text === 'pass' && spot.index === 1 && ORDINALS.has(previous);
  const isOpinion = previous.startsWith('look') && text !== 'green';
  const modifiesVerb = (text === 'successfully' && next.endsWith('ed')) || (text === 'happy' && next === 'to');
  // "A clean build is slow."
  const modifiesNoun =
    (PASS_STATES.has(text) || spot.index === 0 || DETERMINERS.has(previous)) &&
    !isIntransitive(spot) &&
    mentions(spot.after, AUXILIARIES);
  return isHistory || isPurpose || isNoun || isOpinion || modifiesVerb || modifiesNoun;
}

const AFTER_PASSING = lexicon(
  PREPOSITIONS,
  PASS_STATES,
  'everywhere either end-to-end today anymore regardless unchanged',
);
const HANDING_OVER = lexicon('through over to into as by');

/** Whether "pass" means success here, rather than "hand over". */
function isIntransitive({ text, next }: Spot): boolean {
  const handsOver = PASS_VERBS.has(text) && HANDING_OVER.has(next);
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
  it this that everything project code app crate package module workspace repo branch library bundle image firmware
  binary site solution tree codebase application service server client backend frontend extension plugin program
  wheel gem jar apk executable kernel cli ui sdk target targets packages crates docs source sources change changes`);
const BUILT_WELL =
  /^(?:i )?(?:built (?:\S+ ){1,3}(?:successfully|cleanly|without errors)$|(?:was able to|managed to|can now) (?:build|compile) (?:it|everything|the (?:project|app|code|package))\b)|^\S+ (?:builds|compiles) (?:all|every) (?:the )?(?:target|package|module|crate)s?$/;
const CIRCUMSTANCES = lexicon('on under with for from after against');

/** "it compiles", "the project builds": verbs that are their own check. */
function selfCheck(spot: Spot): ReturnType<Rule> {
  const { text, mood, previous, next, words } = spot;
  if (!SELF_CHECKING.has(text) && text !== 'build') return undefined;
  if (BUILT_WELL.test(phraseOf(words))) return { result: passedIf(true, spot), implies: 'build' };
  const implies = selfCheckedKind(spot);
  const intransitive = !next || isAdverb(next) || (CIRCUMSTANCES.has(next) && !mentions(spot.after, FAULTS));
  const isCurrent =
    text.endsWith('s') ||
    (text === 'compile' && previous.endsWith('s')) ||
    (text === 'compiled' && BUILT_THINGS.has(previous)) ||
    mood === 'denied' ||
    words.some((word) => word.text === 'got' || word.text === 'now');
  return implies && intransitive && isCurrent && previous !== 'only'
    ? { result: passedIf(true, spot), implies }
    : undefined;
}

function selfCheckedKind({ text, next, before }: Spot): CheckKind | undefined {
  if (!SELF_CHECKING.has(text) || DETERMINERS.has(next)) return undefined;
  const subject = before.findLast((word) => !isAdverb(word.text) && !AUXILIARIES.has(word.text));
  const hasManner = PASS_STATES.has(next) || isAdverb(next) || next.startsWith('with');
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
  return text === '✗' || (text === 'not' && !next) ? { result: 'failed', takesObject: true } : undefined;
}
