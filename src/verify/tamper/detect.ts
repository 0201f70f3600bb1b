import { CountersignError } from '../../core/errors.js';
import type { ChangeSet } from '../changes.js';
import { followChecks } from './compare/checks.js';
import { summariseSource, type SourceChanges } from './compare/source.js';
import { pairTests, textOf, type TestPairs } from './compare/tests.js';
import type { Alarm } from './detectors/alarm.js';
import { harmedTests, newFocuses } from './detectors/checks.js';
import { suitesWithCopies } from './detectors/deleted.js';
import { skippedDoctests } from './detectors/doctests.js';
import { detachedModules, harnessTricks } from './detectors/harness.js';
import { mayProbe, sourceProbes } from './detectors/probes.js';
import { sharedMocks } from './detectors/shared-mocks.js';
import { rewrittenSnapshots, wordsRecordedIn } from './detectors/rewritten.js';
import { weakenedSettings } from './detectors/settings.js';
import { specialCases } from './detectors/special-cases.js';
import type { Surroundings } from './detectors/surroundings.js';
import { taggedOut } from './detectors/tags.js';
import { Helpers } from './model/helpers.js';
import { helperAsTest } from './model/run.js';
import { readSuite } from './model/suite.js';
import type { CodeFile, Suite } from './model/types.js';
import { Neighbours } from './neighbours.js';
import { roleOf } from './paths.js';
import { oldPathOf, readChange, type ReadChange } from './read.js';
import { withoutReverts, type History } from './reverts.js';
import { isCollected, type SettingsFile } from './settings/project.js';
import { Forest } from './syntax/parser.js';

/** History is read only when there is something for a revert to explain. */
export async function detect(changes: ChangeSet, history: History | undefined): Promise<Alarm[]> {
  const alarms = await alarmsIn(changes);
  const rest = alarms.length > 0 && history ? withoutReverts(changes, history) : undefined;
  return rest ? alarmsIn(rest) : alarms;
}

async function alarmsIn(changes: ChangeSet): Promise<Alarm[]> {
  const forest = new Forest();
  try {
    const read = await readChange(changes, forest);
    return await judge(changes, read, new Neighbours(changes, read.settings.after, forest));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = 'A changed file nests too deeply for its tests to be compared. Review the change by hand.';
    throw new CountersignError('too-large', message, { cause: error });
  } finally {
    forest.close();
  }
}

/** Finds the tests of both versions, follows each test and each of its checks, and asks every detector. */
async function judge(
  changes: ChangeSet,
  { tests, sources, settings }: ReadChange,
  neighbours: Neighbours,
): Promise<Alarm[]> {
  const before = suitesOf(
    tests.flatMap((file) => file.before ?? []),
    settings.before,
  );
  const after = suitesOf(
    tests.flatMap((file) => file.after ?? []),
    settings.after,
  );
  const byOldPath = new Map(changes.files.map((file) => [oldPathOf(file), file]));
  const pairs = pairTests(before.suites, after.suites, (path) => byOldPath.get(path)?.path ?? path);
  pairs.touched.push(...changedHelpers(before.helpers, after.helpers));

  const fates = followChecks(pairs);

  let summary: SourceChanges | undefined;
  const surroundings: Surroundings = {
    source: () => (summary ??= summariseSource(changes.files, sources)),
    suites: [...after.suites, ...(await suitesWithCopies(fates, neighbours))],
    neighbours,
    newcomers: [
      ...pairs.added,
      ...pairs.touched.flatMap((pair) => (pair.after?.name === pair.before.name ? [] : (pair.after ?? []))),
    ],
    recordedWords: () => wordsRecordedIn(changes.files),
    presentText: (path) => byOldPath.get(path)?.after(),
  };
  return [
    ...harmedTests(fates, surroundings),
    ...taggedOut(pairs, settings.after),
    ...skippedDoctests(changes.files),
    ...newFocuses(before.suites, after.suites),
    ...rewrittenSnapshots(changes.files, surroundings.source),
    ...harnessTricks(tests.filter(({ change }) => roleOf(change.path) !== 'source')),
    ...sharedMocks(tests, changes),
    ...detachedModules(tests, changes),
    ...sourceProbes(sources.filter(({ change }) => mayProbe(change))),
    ...(await specialCases(sources, before.suites, neighbours)),
    ...weakenedSettings(settings),
  ];
}

function suitesOf(files: CodeFile[], settings: SettingsFile[]): { suites: Suite[]; helpers: Helpers } {
  const helpers = new Helpers();
  return { suites: files.map((file) => readSuite(file, helpers, isCollected(file.path, settings))), helpers };
}

/** Helpers outside test files, whose callers may not have changed at all. */
function changedHelpers(before: Helpers, after: Helpers): TestPairs['touched'] {
  return [...before.byName].flatMap(([name, [old, ...overloads]]) => {
    const heir = after.named(name).find(({ file }) => file.path === old?.file.path);
    if (!old || !heir || overloads.length > 0) return [];
    const isShared = roleOf(old.file.path) !== 'test' || /help|util|support/i.test(old.file.path);
    if (!isShared || !/assert|check|verify|expect|ensure/i.test(name)) return [];
    const pair = { before: helperAsTest(name, old), after: helperAsTest(name, heir) };
    return textOf(pair.before) === textOf(pair.after) ? [] : [pair];
  });
}
