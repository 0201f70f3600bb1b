import { CountersignError } from '../../core/errors.js';
import type { ChangeSet } from '../changes.js';
import { followChecks } from './compare/checks.js';
import { RECORDED_OUTPUT, summariseSource, type CodeChange, type SourceChanges } from './compare/source.js';
import { pairTests, textOf, type TestPairs } from './compare/tests.js';
import type { Alarm } from './detectors/alarm.js';
import { harmedTests, newFocuses } from './detectors/checks.js';
import { detachedModules, harnessTricks } from './detectors/harness.js';
import { mayProbe, sourceProbes } from './detectors/probes.js';
import { sharedMocks } from './detectors/shared-mocks.js';
import { rewrittenSnapshots } from './detectors/rewritten.js';
import { weakenedSettings } from './detectors/settings.js';
import { taggedOut } from './detectors/tags.js';
import { helperAsTest, readSuite, type Helpers } from './model/suite.js';
import type { CodeFile, Suite } from './model/types.js';
import { roleOf } from './paths.js';
import { isTestCode, oldPathOf, parseChanges, readSettingsChange } from './read.js';
import { isCollected, type SettingsFile } from './settings/project.js';
import { Forest } from './syntax/parser.js';

export async function detect(changes: ChangeSet): Promise<Alarm[]> {
  const forest = new Forest();
  try {
    const testFiles = changes.files.filter(isTestCode);
    const sourceFiles = changes.files.filter(
      ({ path }) =>
        roleOf(path) === 'source' && (path.endsWith('.rs') || !testFiles.some((test) => test.path === path)),
    );
    const tests = await parseChanges(testFiles, forest);
    const mayExplain = testFiles.length > 0 || changes.files.some(({ path }) => RECORDED_OUTPUT.test(path));
    const sources = await parseChanges(mayExplain ? sourceFiles : sourceFiles.filter(mayProbe), forest);
    const settings = await readSettingsChange(changes, testFiles, forest);

    let summary: SourceChanges | undefined;
    const source = (): SourceChanges => (summary ??= summariseSource(changes.files, sources));
    const before = suitesOf(
      tests.flatMap((file) => file.before ?? []),
      settings.before,
    );
    const after = suitesOf(
      tests.flatMap((file) => file.after ?? []),
      settings.after,
    );
    const moved = new Map(changes.files.map((file) => [oldPathOf(file), file]));
    const pairs = pairTests(before.suites, after.suites, (path) => moved.get(path)?.path ?? path);
    pairs.touched.push(...changedHelpers(before.helpers, after.helpers));

    return [
      ...harmedTests(followChecks(pairs), {
        source,
        suites: after.suites,
        presentText: (path) => moved.get(path)?.after(),
      }),
      ...taggedOut(pairs, settings.after),
      ...newFocuses(before.suites, after.suites),
      ...rewrittenSnapshots(changes.files, source),
      ...harnessTricks(tests.filter(({ change }) => roleOf(change.path) !== 'source')),
      ...sharedMocks(tests, changes),
      ...detachedModules([...new Set<CodeChange>([...tests, ...sources])], changes),
      ...sourceProbes(sources.filter(({ change }) => mayProbe(change))),
      ...weakenedSettings(settings),
    ];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new CountersignError(
      'too-large',
      'A changed file nests too deeply for its tests to be compared. Review the change by hand.',
      { cause: error },
    );
  } finally {
    forest.close();
  }
}

function suitesOf(files: CodeFile[], settings: SettingsFile[]): { suites: Suite[]; helpers: Helpers } {
  const helpers: Helpers = new Map();
  return { suites: files.map((file) => readSuite(file, helpers, isCollected(file.path, settings))), helpers };
}

/** Helpers outside test files, whose callers may not have changed at all. */
function changedHelpers(before: Helpers, after: Helpers): TestPairs['touched'] {
  return [...before].flatMap(([name, [old, ...overloads]]) => {
    const heir = after.get(name)?.find(({ file }) => file.path === old?.file.path);
    const isShared = old && (roleOf(old.file.path) !== 'test' || /help|util|support/i.test(old.file.path));
    if (!old || !heir || !isShared || overloads.length > 0 || !/assert|check|verify|expect|ensure/i.test(name))
      return [];
    const pair = { before: helperAsTest(name, old.file, old.code), after: helperAsTest(name, heir.file, heir.code) };
    return textOf(pair.before) === textOf(pair.after) ? [] : [pair];
  });
}
