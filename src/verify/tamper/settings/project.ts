import path from 'node:path';
import { languageFor } from '../languages/index.js';
import { languageOf } from '../paths.js';
import { selects, type RunnerSettings } from './facts.js';
import type { TestRun } from './shell.js';

/** These runners, unlike Mocha and Node, do not take every file in a test folder. */
const SUFFIX_RUNNERS = /^(jest|vitest)$/;
const TEST_SUFFIX = /\.(test|spec)\.|__tests__\//;

export interface SettingsFile {
  path: string;
  text: string;
  isMalformed: boolean;
  runners: RunnerSettings[];
  entries: Map<string, TestRun[]>;
}

export function isPipeline(file: string): boolean {
  return /\.ya?ml$/.test(file) && !/codecov|mocharc|nycrc/.test(file);
}

export function governs(settingsPath: string, testPath: string): boolean {
  const folder = path.posix.dirname(settingsPath);
  return folder === '.' || testPath.startsWith(`${folder}/`);
}

/** Whether any runner takes this test file, going by the settings in the folders above it. */
export function isCollected(testPath: string, files: readonly SettingsFile[]): boolean {
  const language = languageOf(testPath);
  const above = files.filter((file) => governs(file.path, testPath));
  const isNamed = (run: TestRun): boolean =>
    run.language === language && run.includes.length > 0 && selects(run, testPath);
  const hasUsualName = languageFor(testPath)?.collects(testPath) ?? false;
  if (
    language === 'javascript' &&
    !hasUsualName &&
    above.some((file) => [...file.entries.values()].flat().some(isNamed))
  )
    return true;
  const settings = above.flatMap((file) => file.runners).filter((runner) => runner.language === language);
  const takes = (runner: string): boolean => {
    const own = settings.filter((candidate) => candidate.runner === runner);
    const names = own.flatMap((candidate) => candidate.names);
    const isTestName =
      names.length > 0
        ? names.some((matches) => matches(testPath))
        : hasUsualName && (!SUFFIX_RUNNERS.test(runner) || TEST_SUFFIX.test(testPath));
    return isTestName && own.every((candidate) => selects({ ...candidate, names: [] }, testPath));
  };
  if (settings.length > 0) return settings.some(({ runner }) => takes(runner));
  const runners = above.flatMap((file) => file.entries.get('test') ?? []).map(({ runner }) => runner);
  const needsSuffix =
    language === 'javascript' && runners.length > 0 && runners.every((runner) => SUFFIX_RUNNERS.test(runner));
  return needsSuffix ? TEST_SUFFIX.test(testPath) : hasUsualName;
}

/** What a file tells runners, through its keys and through its commands. */
export function selectionsOf({ runners, entries }: SettingsFile): RunnerSettings[] {
  return [...runners, ...[...entries.values()].flat()];
}
