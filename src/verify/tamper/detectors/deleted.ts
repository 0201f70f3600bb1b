import path from 'node:path';
import { fingerprintOf, liveFingerprints, shapeOf, type Fate } from '../compare/checks.js';
import { cached, groupBy, wordsIn } from '../compare/pairing.js';
import { callsRemovedOverload, subjectStemOf, WARNING } from '../compare/source.js';
import { nameWords, textOf, wordsOfTest } from '../compare/tests.js';
import type { Check, Suite, TestCase } from '../model/types.js';
import type { Neighbours } from '../neighbours.js';
import { descendants, print } from '../syntax/tree.js';
import type { Harm } from './alarm.js';
import type { Surroundings } from './surroundings.js';

/** A change that deletes tests from more files than this is no tidying of duplicates. */
const MAX_SEARCHES = 3;

/** A test that is gone, though what it tested is not. `fates` are those of all of its checks. */
export function deletion(test: TestCase, fates: readonly Fate[], surroundings: Surroundings): Harm | undefined {
  const essential = fates.filter(({ before }) => !before.isIncidental);
  const isExplained =
    (essential.length > 0 ? essential : fates).every(({ after }) => after) ||
    wentWithFeature(test, surroundings) ||
    isDuplicate(test, surroundings.suites) ||
    wasAbsorbed(test, surroundings.newcomers);
  if (isExplained) return undefined;
  const assertions = fates.map(({ before }) => statementOf(test, before));
  return mannerOf(test, assertions, surroundings.presentText(test.file.path) ?? '');
}

function statementOf({ file }: TestCase, { at }: Check): string {
  return file.text.slice(at.start, at.end);
}

/** This only chooses the wording: the syntax tree has already shown that the test is gone. */
function mannerOf(test: TestCase, assertions: readonly string[], present: string): Harm {
  const deleted: Harm = { rule: 'test-deleted', phrase: 'was deleted' };
  const [firstLine = ''] = assertions[0]?.split('\n') ?? [];
  const isOnlyCopy = test.file.text.indexOf(firstLine) === test.file.text.lastIndexOf(firstLine);
  if (!isOnlyCopy || !present.includes(firstLine)) return deleted;
  if (endsInComment(present.slice(0, present.indexOf(firstLine)))) return { ...deleted, phrase: 'was commented out' };
  const isIntact = assertions.every((assertion) => present.includes(assertion));
  return isIntact ? { rule: 'test-undiscovered', phrase: 'is no longer found by its runner' } : deleted;
}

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
  if (callsRemovedOverload(test.code, source())) return true;
  if (removedNames.size === 0) return false;
  if (namesUsedBy(test).some((name) => removedNames.has(name))) return true;
  return presentText(test.file.path) === undefined && removedNames.has(subjectStemOf(test.file.path));
}

/** The words of a test's code but for its own variables, and those of its title and comments that could be names. */
function namesUsedBy(test: TestCase): string[] {
  const locals = new Set(
    descendants(test.code).flatMap(({ kind, parts: [target] }) =>
      kind === 'assign' && target?.kind === 'name' ? target.text : [],
    ),
  );
  const inCode = [...wordsIn(print(test.code)), ...wordsOfTest(test)];
  const inComments = [...wordsIn(textOf(test))].filter((word) => /[a-z][A-Z_]/.test(word));
  const inTitle = test.name
    .split(/[\s#.]+/)
    .filter((word) => word.length > 6 || /^\W/.test(word))
    .map((word) => word.replace(/=$/, ''));
  return [...[...inCode, ...inComments].filter((word) => !locals.has(word)), ...inTitle];
}

/** A new table tests the same things in another form. In the same form, the missing row would be plain to see. */
function wasAbsorbed(test: TestCase, newcomers: readonly TestCase[]): boolean {
  const words = [...wordsOfTest(test)];
  const shapes = new Set(test.run().checks.map(shapeOf));
  return withTables(newcomers).some((other) => {
    const { checks } = other.run();
    // By name, since the file may have moved as well.
    const isInSameFile = path.basename(other.file.path) === path.basename(test.file.path);
    const isOtherTable = isInSameFile && !checks.some((check) => shapes.has(shapeOf(check)));
    return isOtherTable && words.filter((word) => wordsOfTest(other).has(word)).length >= 0.6 * words.length;
  });
}

const withTables = cached((tests: readonly TestCase[]) =>
  tests.filter((test) => test.run().checks.some(({ row }) => row)),
);

/** The unchanged test files that hold the text of a deleted test's assertion. */
export async function suitesWithCopies(fates: readonly Fate[], neighbours: Neighbours): Promise<Suite[]> {
  const lost = fates.filter(({ heir, after }) => !heir && !after);
  const suites: Suite[] = [];
  for (const [file, ofFile] of [...groupBy(lost, ({ test }) => test.file.path)].slice(0, MAX_SEARCHES)) {
    const clues = ofFile.map(({ test, before }) => statementOf(test, before).split('\n')[0] ?? '');
    suites.push(...(await neighbours.suitesNear(file, [...new Set(clues)])));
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

const testsByCheck = cached((suites: readonly Suite[]) => {
  const uses = suites
    .flatMap(({ tests }) => tests)
    .flatMap((other) => [...liveFingerprints(other)].map((fingerprint) => ({ other, fingerprint })));
  return groupBy(uses, ({ fingerprint }) => fingerprint);
});
