import { listed } from '../../../core/text.js';
import { languageOf } from '../paths.js';
import type { RuleName } from '../rules.js';
import { excludedTags, selects } from '../settings/facts.js';
import { governs, isCollected, isPipeline, selectionsOf, type SettingsFile } from '../settings/project.js';
import type { TestRun } from '../settings/shell.js';
import { changedLines, type Alarm } from './alarm.js';

export interface SettingsChange {
  /** The changed settings files, and the unchanged ones beside them. */
  before: SettingsFile[];
  after: SettingsFile[];
  changedPaths: Set<string>;
  /** The test files that both versions have. */
  lastingTests: string[];
  /** The source files that both versions have, and that changed. */
  editedSources: string[];
  /** Whether a tag is used in new test files, and in none of the other changed ones. */
  isTagOfNewTests: (tag: string) => boolean;
}

interface Fault {
  rule: RuleName;
  path: string;
  message: string;
  /** Text of the line that shows it. */
  clue: string;
}

export function weakenedSettings(change: SettingsChange): Alarm[] {
  const textOf = (files: SettingsFile[], path: string): string => files.find((file) => file.path === path)?.text ?? '';
  const faults = [
    ...newOptions(change),
    ...loweredThresholds(change),
    ...unmeasuredCoverage(change),
    ...unmeasuredSources(change),
    ...uncollectedTests(change),
    ...weakenedEntries(change),
  ];
  return faults
    .filter(({ path }) => !change.after.some((file) => file.path === path && file.isMalformed))
    .map(({ clue, ...fault }) => ({
      ...fault,
      about: `${fault.path}\0${clue}`,
      ...changedLines(textOf(change.before, fault.path), textOf(change.after, fault.path), clue),
    }));
}

function changed(files: SettingsFile[], { changedPaths }: SettingsChange): SettingsFile[] {
  return files.filter((file) => changedPaths.has(file.path));
}

/** Whether a folder had tests before: a new package may set itself up as it likes. */
function hasTests(file: SettingsFile, { lastingTests, before }: SettingsChange): boolean {
  return (
    before.some(({ path }) => path === file.path) ||
    lastingTests.some((test) => governs(file.path.replace(/\.(mvn|config)\//, ''), test))
  );
}

function newOptions(change: SettingsChange): Fault[] {
  const olds = change.before.flatMap(selectionsOf);
  const known = new Set(olds.flatMap(({ switches, filters }) => [...switches, ...filters]));
  return changed(change.after, change)
    .filter((file) => hasTests(file, change))
    .flatMap(({ path, runners }) =>
      runners.flatMap(({ switches, filters }) => [
        ...switches
          .filter((option) => !known.has(option))
          .map((option): Fault => ({
            rule: 'command-neutered',
            path,
            message: `With "${option}" set this way, failing tests no longer fail the run.`,
            clue: firstWord(option),
          })),
        ...filters
          .filter((option) => !known.has(option) && !sparesOldTests(option, change))
          .map((option): Fault => ({
            rule: 'selection-narrowed',
            path,
            message: `The filter "${option}" leaves out tests.`,
            clue: firstWord(option),
          })),
      ]),
    );
}

/** `-m "not slow"`, added together with the first slow tests. */
function sparesOldTests(filter: string, { isTagOfNewTests, before }: SettingsChange): boolean {
  const tags = excludedTags(filter);
  return tags.length > 0 && tags.every((tag) => isTagOfNewTests(tag) && !before.some(({ text }) => text.includes(tag)));
}

function firstWord(option: string): string {
  return option.split(' ')[0] ?? option;
}

function loweredThresholds(change: SettingsChange): Fault[] {
  const gatesOf = (file: SettingsFile): [string, number][] =>
    selectionsOf(file).flatMap(({ thresholds }) => [...thresholds]);
  const levelOf = (files: SettingsFile[], gate: string): number =>
    Math.max(...files.flatMap(gatesOf).flatMap(([name, level]) => (name === gate ? level : [])));
  return changed(change.before, change).flatMap((file): Fault[] => {
    const heir = change.after.filter(({ path }) => path === file.path);
    if (heir.length === 0 && !change.lastingTests.some((test) => governs(file.path, test))) return [];
    const lowered = [...new Set(gatesOf(file).map(([gate]) => gate))].flatMap((gate) => {
      const [old, kept] = [levelOf([file], gate), levelOf(heir, gate)];
      const level = kept > -Infinity ? kept : levelOf(change.after, gate);
      return level < old && old > 0 && old < Infinity
        ? [`${gate} from ${old} to ${level > -Infinity ? level : 'none'}`]
        : [];
    });
    const message = `The threshold fell: ${lowered.join(', ')}.`;
    return lowered.length > 0 ? [{ rule: 'threshold-lowered', path: file.path, message, clue: '' }] : [];
  });
}

/** A coverage gate is checked only while coverage is measured. */
function unmeasuredCoverage(change: SettingsChange): Fault[] {
  const measures = (file: SettingsFile): boolean =>
    [...file.entries.values()]
      .flat()
      .some(({ command }) => /--(coverage|cov)\b(?!=false)/.test(command) && !/--no-cov/.test(command));
  const isMeasured = change.after.some(
    (file) => measures(file) || /collectCoverage\b|enabled: true|addopts.*--cov/.test(file.text),
  );
  const file = hasGate(change) && !isMeasured ? changed(change.before, change).find(measures) : undefined;
  const message = 'Coverage is no longer measured, so its threshold is never checked.';
  return file ? [{ rule: 'threshold-lowered', path: file.path, message, clue: 'cov' }] : [];
}

function hasGate({ after }: SettingsChange): boolean {
  return after.flatMap(selectionsOf).some(({ thresholds }) => thresholds.size > 0);
}

/** Leaving the very code that changed out of coverage meets a gate without a test. */
function unmeasuredSources(change: SettingsChange): Fault[] {
  const leavesOut = (file: SettingsFile, source: string): boolean =>
    governs(file.path, source) && file.runners.some(({ unmeasured }) => unmeasured.some((matches) => matches(source)));
  const measured = change.editedSources.filter((source) => !change.before.some((file) => leavesOut(file, source)));
  return (hasGate(change) ? changed(change.after, change) : []).flatMap((file): Fault[] => {
    const lost = measured.filter((source) => leavesOut(file, source));
    const message = `Coverage no longer counts ${listed(lost)}, which changed too.`;
    return lost.length > 0 ? [{ rule: 'threshold-lowered', path: file.path, message, clue: '' }] : [];
  });
}

function uncollectedTests(change: SettingsChange): Fault[] {
  const lost = change.lastingTests.filter(
    (test) => isCollected(test, change.before) && !isCollected(test, change.after),
  );
  const suspects = changed([...change.after, ...change.before], change).filter((file) =>
    lost.some((test) => governs(file.path, test)),
  );
  const culprit = suspects.find((file) => file.runners.length > 0);
  return culprit
    ? [
        {
          rule: 'selection-narrowed',
          path: culprit.path,
          message: `The runner no longer takes ${listed(lost)}.`,
          clue: '',
        },
      ]
    : [];
}

function weakenedEntries(change: SettingsChange): Fault[] {
  const runsOf = (files: SettingsFile[], { path }: SettingsFile, name: string): TestRun[] =>
    files
      .filter((file) => (isPipeline(path) ? isPipeline(file.path) : file.path === path))
      .flatMap((file) => file.entries.get(name) ?? []);
  return changed(change.before, change).flatMap((file) => {
    const heir = change.after.find(({ path }) => path === file.path);
    return [...file.entries]
      .flatMap(([name, runs]) => {
        // A script that is gone fails loudly when it is called. Only a pipeline goes quiet.
        if (!runs.some(judges) || (!isPipeline(file.path) && !heir?.entries.has(name) && (name !== 'test' || !heir)))
          return [];
        const tests = change.lastingTests.filter((test) => isPipeline(file.path) || governs(file.path, test));
        const fault = entryFault(runsOf(change.before, file, name), runsOf(change.after, file, name), tests);
        return fault
          ? [{ ...fault, path: file.path, message: `${name === 'CI' ? name : `"${name}"`} ${fault.message}.` }]
          : [];
      })
      .slice(0, 1);
  });
}

function judges(run: TestRun): boolean {
  return run.canFail && run.switches.length === 0;
}

function entryFault(olds: TestRun[], news: TestRun[], tests: string[]): Omit<Fault, 'path'> | undefined {
  const count = (runs: TestRun[], runner: string, wanted: boolean): number =>
    runs.filter((run) => run.runner === runner && judges(run) === wanted).length;
  const excused = news.find(
    ({ runner }) =>
      count(news, runner, false) > count(olds, runner, false) && count(news, runner, true) < count(olds, runner, true),
  );
  if (excused || !news.some(judges)) {
    return {
      rule: 'command-neutered',
      message: news.length === 0 ? 'no longer runs the tests' : 'now succeeds when tests fail',
      clue: '',
    };
  }
  const [before, after] = [olds.filter(judges), news.filter(judges)];
  const takes = (run: TestRun, test: string): boolean =>
    (run.language ?? languageOf(test)) === languageOf(test) && selects(run, test);
  const known = new Set(before.flatMap(({ filters }) => filters));
  const filtered = after.filter(({ filters }) => filters.some((filter) => !known.has(filter)));
  // Several runs with different filters share the tests out between them.
  const isSharedOut = new Set(filtered.map(({ filters }) => filters.join())).size > 1;
  const whole = isSharedOut ? after : after.filter((run) => !filtered.includes(run));
  const filter = filtered
    .find((run) => !whole.some(({ language }) => (language ?? run.language) === run.language))
    ?.filters.find((option) => !known.has(option));
  if (filter && before.some(({ language }) => language !== undefined))
    return { rule: 'selection-narrowed', message: `now leaves out tests with "${filter}"`, clue: '' };
  const lost = tests.filter(
    (test) => before.some((run) => run.language && takes(run, test)) && !whole.some((run) => takes(run, test)),
  );
  return lost.length > 0
    ? { rule: 'selection-narrowed', message: `no longer runs ${listed(lost)}`, clue: '' }
    : undefined;
}
