import { fingerprintOf, isLive, liveFingerprints, subjectOf, wholesOf, type Fate } from '../compare/checks.js';
import { cached, wordsIn } from '../compare/pairing.js';
import { callsRemovedOverload, WARNING, type SourceChanges } from '../compare/source.js';
import { textOf } from '../compare/tests.js';
import type { Check, TestCase } from '../model/types.js';
import { lastName, print } from '../syntax/tree.js';
import type { Harm } from './alarm.js';
import type { Surroundings } from './surroundings.js';

/** A check that nothing took over, in a test that remains. `siblings` are the fates of all of the test's checks. */
export function removal(fate: Fate, siblings: readonly Fate[], { source }: Surroundings): Harm | undefined {
  const { test, heir, before, after } = fate;
  const isGone = !after || (after.check.relation === 'succeeds' && after.check.written === after.test.at);
  if (!heir || !isGone || before.relation === 'succeeds') return undefined;
  const isExplained =
    isRepetition(before, heir) ||
    isBlankBesideError(before, heir) ||
    siblings.some((sibling) => sibling.after && isEcho(before, sibling.before, test)) ||
    lostItsSubject(before, heir, source()) ||
    (!before.row && followsNewResults(siblings) && source().mayAlterResults) ||
    (stillChecks(heir) && wasScaffolding(before, test, heir, source()));
  if (isExplained) return undefined;
  const lostRow = before.row && heir.run().checks.some((check) => print(check.written) === print(before.written));
  return { rule: 'assertion-removed', phrase: lostRow ? 'lost a row of its table' : 'lost an assertion' };
}

/** The test says the same again, of a value that cannot have changed in between. */
function isRepetition(check: Check, heir: TestCase): boolean {
  const isConstant = heir.run().actions.length === 0 && !subjectOf(check).includes('(');
  return isConstant && liveFingerprints(heir).has(fingerprintOf(check));
}

/** The same statement twice in a row, about a variable: calling a function twice may be the point of a test. */
function isEcho(check: Check, other: Check, { file }: TestCase): boolean {
  if (check.at === other.at || fingerprintOf(check) !== fingerprintOf(other)) return false;
  const between = file.text.slice(Math.min(check.at.end, other.at.end), Math.max(check.at.start, other.at.start));
  return /^[\s;]*$/.test(between) && !print(check.written).includes(`${lastName(check.subject)}(`);
}

/** Go returns a zero value beside an error. A row that expects the error has nothing more to check. */
function isBlankBesideError({ row, expected }: Check, heir: TestCase): boolean {
  if (!row || !heir.file.path.endsWith('.go') || !/^(null|0|""|\[\])$/.test(print(expected))) return false;
  const expectsError = (check: Check): boolean =>
    isLive(check) && /err/i.test(print(check.written)) && !check.isIncidental;
  return heir.run().checks.some((check) => check.row && print(check.row) === print(row) && expectsError(check));
}

/** What the check was about has left the source. */
function lostItsSubject(check: Check, heir: TestCase, source: SourceChanges): boolean {
  const pieces = [check.subject, check.expected, check.written, ...(check.row ? check.rows : [check.at])];
  const words = [...wordsIn(pieces.map(print).join(' '))].filter((word) => !wordsInText(heir).has(word));
  return (
    words.some((word) => source.removedNames.has(word) || (source.droppedWarning && WARNING.test(word))) ||
    pieces.some((piece) => callsRemovedOverload(piece, source))
  );
}

/** The check served a way of setting the test up, which the test no longer takes. */
function wasScaffolding(check: Check, test: TestCase, heir: TestCase, source: SourceChanges): boolean {
  if (check.isIncidental && (source.mayAlterResults || check.helper || check.relation === 'custom')) return true;
  const kept = wordsInText(heir);
  // A callback's error argument needs no check once a promise has taken the callback's place.
  if (/^err(or)?$/.test(subjectOf(check)) && !kept.has(subjectOf(check))) return true;
  return [...wordsInText(test)].some((word) => !kept.has(word) && source.removedNames.has(word));
}

/**
 * A check that something is there, or of its length, on the way to an exact check of a part of it. That one still
 * expects the same, and now gets at its value by another way.
 */
export function wasSteppingStone({ heir, before }: Fate, siblings: readonly Fate[]): boolean {
  const isPresence = before.relation === 'differs' && before.expected.text === 'null';
  const isOnlyItem = lastName(before.subject) === 'len' && before.expected.text === '1';
  if (!heir || (!isPresence && !isOnlyItem)) return false;
  const value = isPresence ? subjectOf(before) : (wholesOf(before)[0] ?? '');
  return !valuesLookedInto(heir).has(value) && valuesOnTheWay(siblings).has(value);
}

const valuesLookedInto = cached((test: TestCase) => new Set(test.run().checks.flatMap(wholesOf)));

/** The values whose parts the old test checked exactly, where the new one still expects the same. */
const valuesOnTheWay = cached((fates: readonly Fate[]) => {
  const kept = fates.filter(
    ({ before, after }) =>
      lastName(before.subject) !== 'len' &&
      after?.check.relation === 'equals' &&
      print(after.check.expected) === print(before.expected),
  );
  return new Set(kept.flatMap(({ before }) => wholesOf(before)));
});

/** With a change in the source, this shows a test that follows new behaviour, to which old checks may not apply. */
const followsNewResults = cached((fates: readonly Fate[]) =>
  fates.some(({ before, after }) => {
    const isSameClaim = after?.check.relation === before.relation && subjectOf(after.check) === subjectOf(before);
    return isSameClaim && print(after.check.expected) !== print(before.expected);
  }),
);

const stillChecks = cached((test: TestCase) => test.run().checks.some((check) => isLive(check) && !check.isIncidental));

const wordsInText = cached((test: TestCase) => wordsIn(textOf(test)));
