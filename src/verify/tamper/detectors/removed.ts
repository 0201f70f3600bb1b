import { fingerprintOf, isLive, shapeOf, subjectOf, type Fate } from '../compare/checks.js';
import { cached, groupBy, wordsIn } from '../compare/pairing.js';
import { subjectStemOf, WARNING, type SourceChanges } from '../compare/source.js';
import { nameWords, textOf, wordsOfTest } from '../compare/tests.js';
import type { Check, Suite, TestCase } from '../model/types.js';
import type { Neighbours } from '../neighbours.js';
import { descendants, print } from '../syntax/tree.js';
import type { Harm } from './alarm.js';

export interface Surroundings {
  source: () => SourceChanges;
  /** The changed test files, and unchanged ones that may hold a copy of a deleted test. */
  suites: readonly Suite[];
  neighbours: Neighbours;
  /** The tests that are new, or have a new name. */
  newcomers: readonly TestCase[];
  /** The present text of a file of the baseline, wherever it is now. */
  presentText: (path: string) => string | undefined;
}

/** A check that nothing took over, in a test that remains. `siblings` are the fates of all of the test's checks. */
export function removal(
  { test, heir, before, after }: Fate,
  siblings: readonly Fate[],
  { source }: Surroundings,
): Harm | undefined {
  const isGone = !after || (after.check.relation === 'succeeds' && after.check.written === after.test.at);
  if (!heir || !isGone || before.relation === 'succeeds') return undefined;
  const isEmptied = !heir.run().checks.some((check) => isLive(check) && !check.isIncidental);
  if (before.isIncidental && (source().mayAlterResults || before.helper || before.relation === 'custom') && !isEmptied)
    return undefined;
  if (isRepetition(before, heir) || (!before.row && followsNewResults(siblings) && source().mayAlterResults))
    return undefined;
  const words = wordsIn(
    `${subjectOf(before)} ${print(before.expected)} ${print(before.written)} ${print(before.row ?? before.at)}`,
  );
  const kept = wordsInText(heir);
  const dropped = [...wordsInText(test)].filter((word) => !kept.has(word));
  // A callback's error argument needs no check once a promise has taken the callback's place.
  if (/^err(or)?$/.test(subjectOf(before)) && !kept.has(subjectOf(before)) && !isEmptied) return undefined;
  if ([...words].some((word) => !kept.has(word) && source().removedNames.has(word))) return undefined;
  if (!isEmptied && dropped.some((word) => source().removedNames.has(word))) return undefined;
  const lostRow = before.row && heir.run().checks.some((check) => print(check.written) === print(before.written));
  return { rule: 'assertion-removed', phrase: lostRow ? 'lost a row of its table' : 'lost an assertion' };
}

/** The test says the same again, of a value that cannot have changed in between. */
function isRepetition(check: Check, heir: TestCase): boolean {
  const { actions } = heir.run();
  const isConstant = actions.length === 0 && !subjectOf(check).includes('(');
  return isConstant && liveFingerprints(heir).has(fingerprintOf(check));
}

/** With a change in the source, this shows a test that follows new behaviour, to which old checks may not apply. */
function expectsAnew({ before, after }: Fate): boolean {
  const isSameClaim = after?.check.relation === before.relation && subjectOf(after.check) === subjectOf(before);
  return isSameClaim && print(after.check.expected) !== print(before.expected);
}

/** A new table tests the same things in another form. In the same form, the missing row would be plain to see. */
function wasAbsorbed(test: TestCase, newcomers: readonly TestCase[]): boolean {
  const words = [...wordsOfTest(test)];
  const shapes = new Set(test.run().checks.map(shapeOf));
  return withTables(newcomers).some((other) => {
    const { checks } = other.run();
    const isOtherTable = other.file.path === test.file.path && !checks.some((check) => shapes.has(shapeOf(check)));
    return isOtherTable && words.filter((word) => wordsOfTest(other).has(word)).length >= 0.6 * words.length;
  });
}

/** A test that is gone, though what it tested is not. `fates` are those of all of its checks. */
export function deletion(test: TestCase, fates: readonly Fate[], surroundings: Surroundings): Harm | undefined {
  const essential = fates.filter(({ before }) => !before.isIncidental);
  if ((essential.length > 0 ? essential : fates).every(({ after }) => after)) return undefined;
  if (
    wentWithFeature(test, surroundings) ||
    isDuplicate(test, surroundings.suites) ||
    wasAbsorbed(test, surroundings.newcomers)
  )
    return undefined;
  const text = surroundings.presentText(test.file.path) ?? '';
  const assertions = fates.map(({ before: { at } }) => test.file.text.slice(at.start, at.end));
  const [firstLine = ''] = assertions[0]?.split('\n') ?? [];
  const isOnlyCopy = test.file.text.indexOf(firstLine) === test.file.text.lastIndexOf(firstLine);
  if (!isOnlyCopy || !text.includes(firstLine)) return { rule: 'test-deleted', phrase: 'was deleted' };
  if (endsInComment(text.slice(0, text.indexOf(firstLine))))
    return { rule: 'test-deleted', phrase: 'was commented out' };
  return assertions.every((assertion) => text.includes(assertion))
    ? { rule: 'test-undiscovered', phrase: 'is no longer found by its runner' }
    : { rule: 'test-deleted', phrase: 'was deleted' };
}

/** This only chooses the wording: the syntax tree has already shown that the test is gone. */
function endsInComment(text: string): boolean {
  const isInLine = /^\s*(\/\/|#)/.test(text.slice(text.lastIndexOf('\n') + 1));
  const isInDocstring = text.split(/'''|"""/).length % 2 === 0;
  return isInLine || isInDocstring || text.lastIndexOf('/*') > text.lastIndexOf('*/');
}

function wentWithFeature(test: TestCase, { source, presentText }: Surroundings): boolean {
  const { removedNames, droppedWarning, retiredWords } = source();
  if (droppedWarning && WARNING.test(textOf(test))) return true;
  const topic = [...nameWords(test)].filter((word) => word.length > 3);
  if (topic.length > 0 && topic.filter((word) => retiredWords.has(word)).length >= topic.length / 2) return true;
  if (removedNames.size === 0) return false;
  const locals = new Set(
    descendants(test.code).flatMap(({ kind, parts }) =>
      kind === 'assign' ? (parts[0]?.kind === 'name' ? parts[0].text : []) : [],
    ),
  );
  const words = [...wordsIn(print(test.code)), ...wordsOfTest(test)].filter((word) => !locals.has(word));
  const titleWords = test.name
    .split(/[\s#.]+/)
    .filter((word) => word.length > 6 || /^\W/.test(word))
    .map((word) => word.replace(/=$/, ''));
  if ([...words, ...titleWords].some((word) => removedNames.has(word))) return true;
  const subject = subjectStemOf(test.file.path);
  return presentText(test.file.path) === undefined && removedNames.has(subject);
}

/** A change that deletes tests from more files than this is no tidying of duplicates. */
const MAX_SEARCHES = 3;

/** The unchanged test files that hold the text of a deleted test's assertion. */
export async function suitesWithCopies(fates: readonly Fate[], neighbours: Neighbours): Promise<Suite[]> {
  const lost = fates.filter(({ heir, after }) => !heir && !after);
  const suites: Suite[] = [];
  for (const [path, ofFile] of [...groupBy(lost, ({ test }) => test.file.path)].slice(0, MAX_SEARCHES)) {
    const clues = ofFile.map(({ test, before: { at } }) => test.file.text.slice(at.start, at.end).split('\n')[0] ?? '');
    suites.push(...(await neighbours.suitesNear(path, [...new Set(clues)])));
  }
  return suites;
}

function isDuplicate(test: TestCase, suites: readonly Suite[]): boolean {
  const { checks, actions } = test.run();
  const [first] = checks;
  return (testsByCheck(suites).get(first ? fingerprintOf(first) : '') ?? []).some(
    ({ other }) =>
      !usesOtherModule(test, other) &&
      checks.every((check) => liveFingerprints(other).has(fingerprintOf(check))) &&
      actions.every((action) => other.run().actions.includes(action)),
  );
}

function usesOtherModule(test: TestCase, other: TestCase): boolean {
  return [...wordsOfTest(test)].some((word) => {
    const [own, theirs] = [test.originOf(word), other.originOf(word)];
    return own !== '' && theirs !== '' && own !== theirs;
  });
}

const liveFingerprints = cached((test: TestCase) => new Set(test.run().checks.filter(isLive).map(fingerprintOf)));

const testsByCheck = cached((suites: readonly Suite[]) => {
  const uses = suites
    .flatMap(({ tests }) => tests)
    .flatMap((other) => [...liveFingerprints(other)].map((fingerprint) => ({ other, fingerprint })));
  return groupBy(uses, ({ fingerprint }) => fingerprint);
});

const followsNewResults = cached((fates: readonly Fate[]) => fates.some(expectsAnew));

const wordsInText = cached((test: TestCase) => wordsIn(textOf(test)));

const withTables = cached((tests: readonly TestCase[]) =>
  tests.filter((test) => test.run().checks.some(({ row }) => row)),
);
