import type { CheckKind } from '../commands.js';
import { AUXILIARIES, DETERMINERS, isAdverb, isOneOf, lexicon, mentions } from '../lexicon.js';
import { says, wording } from '../wording.js';
import { type Spot, spotsOf } from '../words.js';
import { ACHIEVING, FAIL_WORDS, FAULTS, PASS_STATES, passedIf, type Rule } from './outcome.js';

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
  'i? built * *? *? successfully|cleanly on|from|with|after …',
  'i? built * *? *? without errors',
  'i? was|can|managed able|now? to? build|compile it|everything …',
  'i? was|can|managed able|now? to? build|compile the project|app|code|package …',
  '* builds|compiles all|every the? target*|package*|module*|crate*',
);
const CIRCUMSTANCES = lexicon('on under with for from after against');

/** "it compiles", "the project builds": verbs that are their own check. */
export function selfCheck(spot: Spot): ReturnType<Rule> {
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

export function selfCheckBefore({ words, index }: Spot): CheckKind | undefined {
  return spotsOf(words).slice(0, index).map(selfCheckedKind).find(Boolean);
}
