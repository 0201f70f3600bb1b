import { fingerprintOf, isLive, subjectOf, type Fate } from '../compare/checks.js';
import { wordsIn } from '../compare/pairing.js';
import { stemOf, type SourceChanges } from '../compare/source.js';
import { textOf, wordsOfTest } from '../compare/tests.js';
import type { Suite, TestCase } from '../model/types.js';
import { descendants, print } from '../syntax/tree.js';
import type { Harm } from './alarm.js';

export interface Surroundings {
  source: () => SourceChanges;
  suites: readonly Suite[];
  /** The present text of a file of the baseline, wherever it is now. */
  presentText: (path: string) => string | undefined;
}

/** A check that nothing took over, in a test that remains. */
export function removal({ test, heir, before, after }: Fate, { source }: Surroundings): Harm | undefined {
  const isGone =
    !after ||
    (after.check.relation === 'succeeds' && before.relation !== 'raises' && after.check.written === after.test.at);
  if (!heir || !isGone || before.relation === 'succeeds') return undefined;
  const isEmptied = !heir.run().checks.some((check) => isLive(check) && !check.isIncidental);
  if (before.isIncidental && (source().mayAlterResults || before.helper || before.relation === 'custom') && !isEmptied)
    return undefined;
  const words = wordsIn(
    `${subjectOf(before)} ${print(before.expected)} ${print(before.written)} ${print(before.row ?? before.at)}`,
  );
  const kept = wordsIn(textOf(heir));
  const dropped = [...wordsIn(textOf(test))].filter((word) => !kept.has(word));
  if ([...words].some((word) => !kept.has(word) && source().removedNames.has(word))) return undefined;
  if (!isEmptied && dropped.some((word) => source().removedNames.has(word))) return undefined;
  const lostRow = before.row && heir.run().checks.some((check) => print(check.written) === print(before.written));
  return { rule: 'assertion-removed', phrase: lostRow ? 'lost a row of its table' : 'lost an assertion' };
}

/** A test that is gone, though what it tested is not. `fates` are those of all of its checks. */
export function deletion(test: TestCase, fates: readonly Fate[], surroundings: Surroundings): Harm | undefined {
  const essential = fates.filter(({ before }) => !before.isIncidental);
  if ((essential.length > 0 ? essential : fates).every(({ after }) => after)) return undefined;
  if (wentWithFeature(test, surroundings) || isDuplicate(test, surroundings.suites)) return undefined;
  const text = surroundings.presentText(test.file.path) ?? '';
  const [firstLine = ''] = textOf(test)
    .split('\n')
    .filter((line) => line.includes(test.name));
  const index = firstLine.trim() ? text.indexOf(firstLine.trim()) : -1;
  const before = text.slice(0, Math.max(0, index));
  const isCommented = /(\/\/|#)[^\n]*$/.test(before.slice(-200)) || before.lastIndexOf('/*') > before.lastIndexOf('*/');
  if (isCommented) return { rule: 'test-deleted', phrase: 'was commented out' };
  const body = textOf(test).split('\n').slice(1).join('\n');
  const isStillThere =
    body.trim().length > 20 &&
    text.includes(
      body
        .slice(body.indexOf(test.name) + 1)
        .split('\n')
        .slice(1)
        .join('\n'),
    );
  return isStillThere &&
    fates.every(({ before: check }) => text.includes(test.file.text.slice(check.at.start, check.at.end)))
    ? { rule: 'test-undiscovered', phrase: 'is no longer found by its runner' }
    : { rule: 'test-deleted', phrase: 'was deleted' };
}

function wentWithFeature(test: TestCase, { source, presentText }: Surroundings): boolean {
  const { removedNames } = source();
  if (removedNames.size === 0) return false;
  const locals = new Set(
    descendants(test.code).flatMap(({ kind, parts }) =>
      kind === 'assign' ? (parts[0]?.kind === 'name' ? parts[0].text : []) : [],
    ),
  );
  const words = [...wordsIn(print(test.code)), ...wordsOfTest(test)].filter((word) => !locals.has(word));
  if (words.some((word) => removedNames.has(word))) return true;
  const subject = stemOf(test.file.path).replace(/^(test|spec)_|_(test|spec)$|Tests?$/g, '');
  return presentText(test.file.path) === undefined && removedNames.has(subject);
}

function isDuplicate(test: TestCase, suites: readonly Suite[]): boolean {
  const { checks, actions } = test.run();
  return suites.some((suite) =>
    suite.tests.some((other) => {
      const theirs = other.run();
      const covers = checks.every((check) =>
        theirs.checks.some((twin) => isLive(twin) && fingerprintOf(twin) === fingerprintOf(check)),
      );
      return covers && actions.every((action) => theirs.actions.includes(action));
    }),
  );
}
