import { type CheckKind, findSubjects } from './subjects.js';
import {
  AUXILIARIES,
  DETERMINERS,
  isAdverb,
  isNumber,
  lexicon,
  mentions,
  phraseOf,
  PREPOSITIONS,
  type Word,
} from './words.js';

export type Result = 'passed' | 'failed' | 'not-run';

/** What a clause says of how a check went. */
export interface Outcome {
  result: Result;
  /** Where the predicate starts. */
  index: number;
  /** The check that the predicate implies when no other is named, as "compiles" does the build. */
  implies?: CheckKind;
  /** Whether the check may follow the predicate, as in "passes lint" and "no type errors". */
  takesObject?: boolean;
}

const PASS_VERBS = lexicon('pass passes passed passing succeed succeeds succeeded succeeding');
const PASS_STATES = lexicon(
  'green clean cleanly ok okay fine good happy successful successfully success satisfied quiet silent clear works',
);
const FAIL_WORDS = lexicon('fail fails failing failed red broke broken breaks erroring crashes complains hangs');
const FAULTS = lexicon(
  'error errors failure failures fail failed failing issue issues warning warnings problem problems offense offenses offences violations complaints findings diagnostics',
);
const HARMLESS_FAULTS = lexicon('warning warnings');
const RUN_VERBS = lexicon(
  'run ran rerun re-run executed execute attempted verified verify checked tested tried confirm confirmed get reached started',
);
const SELF_CHECKING: Record<string, CheckKind> = {
  compiles: 'build',
  compiled: 'build',
  compile: 'build',
  compiling: 'build',
  builds: 'build',
  built: 'build',
  typechecks: 'typecheck',
  lints: 'lint',
};
/** What may follow "pass" when it means success rather than "hand over". */
const AFTER_PASSING = lexicon(
  PREPOSITIONS,
  PASS_STATES,
  'everywhere either end-to-end today anymore regardless unchanged consistently',
);
const HANDING_OVER = lexicon('through to into as by');
const BUILT_THINGS = lexicon(
  'it everything project code app crate package module workspace repo branch library binary site solution all that tree codebase this',
);

const TROUBLE = lexicon(FAULTS, FAIL_WORDS);
export const PASS_WORDS = lexicon(PASS_VERBS, PASS_STATES);
/** After a failure, these show that it is over, or staged: "fails without the fix". */
const RECOVERY = lexicon(PASS_VERBS, 'without fixed resolved');

const RULES = [tally, exitStatus, absenceOfFaults, failure, selfCheck, success, omission];

/** The first rule that recognises a predicate in the clause decides. */
export function findOutcome(words: Word[]): Outcome | undefined {
  for (const rule of RULES) {
    for (const [index, word] of words.entries()) {
      const outcome = word.mood === 'unreal' ? undefined : rule(word, words, index);
      if (outcome) return outcome;
    }
  }
  return undefined;
}

function textAt(words: Word[], index: number): string {
  return words[index]?.text ?? '';
}

/** Success, unless the word is under a negation. */
function resultOf({ mood }: Word): Result {
  return mood === 'fact' ? 'passed' : 'failed';
}

/** "12/12 passing", "41 of 43 tests pass", "down from 37 to 0". */
function tally(word: Word, words: Word[], index: number): Outcome | undefined {
  const following = words
    .slice(index, index + 5)
    .map(({ text }) => text)
    .join(' ');
  if (word.text === 'from' && mentions(words, FAULTS)) {
    const left = /^from \d+ (?:down )?to (\d+)/.exec(following)?.[1];
    return left ? { result: left === '0' ? resultOf(word) : 'failed', index } : undefined;
  }
  const [, part, whole] = /^([\d,]+)(?:\/| (?:out )?of (?:the )?)([\d,]+)(?: |$)/.exec(following) ?? [];
  if (!part || (word.text === '0' && mentions(words, FAIL_WORDS))) return undefined;
  const passing = mentions(words, PASS_VERBS);
  const stated = passing || mentions(words, PASS_STATES) || words.filter(({ text }) => !isAdverb(text)).length <= 2;
  if (!stated) return undefined;
  return {
    result: part === whole ? resultOf(word) : 'failed',
    index,
    takesObject: true,
    ...(passing && { implies: 'tests' }),
  };
}

/** "exits 0", "exit code 1". */
function exitStatus(word: Word, words: Word[], index: number): Outcome | undefined {
  if (!/^(?:exit|exits|exited|returns|returned)$/.test(word.text)) return undefined;
  const status = words.slice(index + 1).find(({ text }) => !/^(?:with|code|status)$/.test(text))?.text ?? '';
  if (!/^(?:\d{1,2}|non-zero)$/.test(status) || FAULTS.has(textAt(words, index + 2))) return undefined;
  return { result: status === '0' ? resultOf(word) : 'failed', index };
}

/** "no type errors", "0 failures", "without a single failure", "the lint errors are gone". */
function absenceOfFaults(word: Word, words: Word[], index: number): Outcome | undefined {
  if (word.text === 'gone' && mentions(words, FAULTS)) return { result: resultOf(word), index };
  if (word.text === 'nothing' && /^(?:reports|reported|finds|found|flags|has)$/.test(textAt(words, index - 1)))
    return { result: 'passed', index };
  if (word.text === 'no-longer' && mentions(words.slice(index), TROUBLE))
    return { result: 'passed', index, takesObject: true };
  if (!/^(?:no|0|without)$/.test(word.text)) return undefined;
  const phrase = words.slice(index + 1, index + 4);
  const fault = phrase.findIndex(({ text }) => FAULTS.has(text));
  // "No new errors" allows for old ones.
  if (fault < 0 || phrase.slice(0, fault).some(({ text }) => text === 'new' || PREPOSITIONS.has(text)))
    return undefined;
  if (words.slice(0, index).some(({ text }) => text === 'only' || FAIL_WORDS.has(text))) return undefined;
  const implied = words
    .slice(0, index)
    .map((_, at) => selfCheckedKind(words, at))
    .find(Boolean);
  const implies = implied ?? (word.text === '0' && phrase[fault]?.text.startsWith('fail') ? 'tests' : undefined);
  return { result: resultOf(word), index, takesObject: true, ...(implies && { implies }) };
}

/** "the build fails", "3 failed", "9 errors". What "was failing" is history, and "the failing test" is a name. */
function failure(word: Word, words: Word[], index: number): Outcome | undefined {
  const before = words.slice(0, index);
  const counted = before.slice(-3).some(({ text }) => isNumber(text) && text !== '0');
  if (word.mood === 'denied' && FAIL_WORDS.has(word.text) && /^(?:none|nothing|not)$/.test(textAt(words, 0))) {
    return { result: 'passed', index };
  }
  if (
    word.mood !== 'fact' ||
    before.some(({ text }) => /^(?:was|were|had|fixed|resolved|that|cleared|removed)$/.test(text))
  )
    return undefined;
  if (mentions(words.slice(index), RECOVERY)) return undefined;
  const isName = DETERMINERS.has(textAt(words, index - 1)) && textAt(words, index - 1) !== 'all';
  const fails = FAIL_WORDS.has(word.text) && !isName;
  const faults =
    FAULTS.has(word.text) &&
    !HARMLESS_FAULTS.has(word.text) &&
    (counted || /^remains?$/.test(textAt(words, index + 1)) || before.some(({ text }) => text === 'still'));
  if (!fails && !faults) return undefined;
  return {
    result: 'failed',
    index,
    takesObject: true,
    ...(counted && word.text.startsWith('fail') && { implies: 'tests' }),
  };
}

/** "pass", "is green", "✓". */
function success(word: Word, words: Word[], index: number): Outcome | undefined {
  const isVerb = PASS_VERBS.has(word.text);
  const isTick = word.text === '✓' && (index > 0 || !mentions(words, PASS_WORDS));
  if (!isVerb && !isTick && !PASS_STATES.has(word.text)) return undefined;
  // "We're green on the unit tests", "a clean run of the linter".
  if (
    /^(?:green|clean) (?:on|across|runs? (?:on|of|from)) /.test(phraseOf(words.slice(index))) &&
    word.mood === 'fact'
  ) {
    const isOurs = words.slice(0, index).every(({ text }) => /^(?:we|i|are|got|a|all|now)$/.test(text));
    if (isOurs && findSubjects(words).length > 0) return { result: 'passed', index, takesObject: true };
  }
  const [previous, next] = [textAt(words, index - 1), textAt(words, index + 1)];
  const before = words.slice(0, index);
  if (word.text === 'passing' && /^(?:was|were)$/.test(previous) && word.mood === 'fact') return undefined;
  if (previous === 'to' && word.mood === 'fact' && !before.some(({ text }) => /^(?:got|continues?)$/.test(text)))
    return undefined;
  if (/^(?:a|another|first|second|one)$/.test(previous) && word.text === 'pass' && index === 1) return undefined;
  if (word.text === 'successfully' && next.endsWith('ed')) return undefined;
  const intransitive =
    !next || isAdverb(next) || /^\d/.test(next) || (AFTER_PASSING.has(next) && !(isVerb && HANDING_OVER.has(next)));
  const counted = isVerb && before.some(({ text }) => /^\d[\d,]*%?$/.test(text));
  const short = before.some(({ text }) => /^(?:only|most|some|no|0|no-longer|\d{1,2}(?:\.\d+)?%)$/.test(text));
  const implies = before.map((_, at) => selfCheckedKind(words, at)).find(Boolean) ?? (counted ? 'tests' : undefined);
  if (!intransitive && !(isTick && index === 0) && !startsWithCheck(words.slice(index + 1))) return undefined;
  return {
    result: short ? 'failed' : resultOf(word),
    index,
    takesObject: !intransitive || next === 'all' || next === 'both' || (!isVerb && index === 0),
    ...(implies && { implies }),
  };
}

function startsWithCheck(words: Word[]): boolean {
  const head = words.find(
    ({ text }) => !DETERMINERS.has(text) && !/^(?:full|whole|entire|existing|unit|production|strict)$/.test(text),
  );
  return !!head && findSubjects([head]).length > 0;
}

/** "it compiles", "the project builds": verbs that are their own check. */
function selfCheck(word: Word, words: Word[], index: number): Outcome | undefined {
  if (
    word.text === 'built' &&
    index <= 1 &&
    /^(?:successfully|cleanly)$/.test(words.at(-1)?.text ?? '') &&
    words.length < 7
  ) {
    return { result: resultOf(word), index, implies: 'build' };
  }
  const implies = selfCheckedKind(words, index);
  const next = textAt(words, index + 1);
  const intransitive = !next || isAdverb(next) || /^(?:on|under|with|for|after|against)$/.test(next);
  const isPresent =
    word.text.endsWith('s') || word.mood === 'denied' || words.some(({ text }) => text === 'got' || text === 'now');
  return implies && intransitive && isPresent ? { result: resultOf(word), index, implies } : undefined;
}

function selfCheckedKind(words: Word[], index: number): CheckKind | undefined {
  const text = textAt(words, index);
  if (!Object.hasOwn(SELF_CHECKING, text) || DETERMINERS.has(textAt(words, index + 1))) return undefined;
  const subject = words.slice(0, index).findLast((word) => !isAdverb(word.text) && !AUXILIARIES.has(word.text));
  const next = textAt(words, index + 1);
  const isVerb =
    text !== 'builds' ||
    !subject ||
    BUILT_THINGS.has(subject.text) ||
    PASS_STATES.has(next) ||
    isAdverb(next) ||
    next.startsWith('with');
  return isVerb ? SELF_CHECKING[text] : undefined;
}

/** "did not run the tests", "I skipped the build", and the elliptical "but the tests don't". */
function omission(word: Word, words: Word[], index: number): Outcome | undefined {
  if (word.text === 'skipped' && !words.some(({ text }) => isNumber(text)))
    return { result: 'not-run', index, takesObject: true };
  if (word.mood !== 'denied') return undefined;
  if (RUN_VERBS.has(word.text)) {
    const ofAnything = word.text === 'tested' || textAt(words, index + 1) === 'anything';
    return { result: 'not-run', index, takesObject: true, ...(ofAnything && { implies: 'tests' }) };
  }
  const isElliptical = (word.text === 'not' && index === words.length - 1) || word.text === '✗';
  return isElliptical ? { result: 'failed', index, takesObject: true } : undefined;
}
