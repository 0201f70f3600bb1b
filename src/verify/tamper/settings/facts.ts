import type { LanguageId } from '../paths.js';

/** Whether a test file, named from the project's root, matches. */
export type Matcher = (testPath: string) => boolean;

/** Which tests a runner takes. Both a settings file and a command line can say this. */
export interface Selection {
  /** A file must match each of these. */
  includes: Matcher[];
  /** Patterns for the names of test files, which replace the runner's own. */
  names: Matcher[];
  excludes: Matcher[];
  /** Filters by name or tag, whose effect cannot be told from paths. */
  filters: string[];
  /** Options that run no tests, or hide their failure. */
  switches: string[];
  /** Gates such as coverage, where lower is weaker. */
  thresholds: Map<string, number>;
  /** Source files that coverage leaves out. */
  unmeasured: Matcher[];
}

/** What one settings file tells one runner. */
export interface RunnerSettings extends Selection {
  runner: string;
  language: LanguageId | undefined;
}

export function emptySelection(): Selection {
  return { includes: [], names: [], excludes: [], filters: [], switches: [], thresholds: new Map(), unmeasured: [] };
}

export function selects({ includes, names, excludes }: Selection, testPath: string): boolean {
  const matches = (matcher: Matcher): boolean => matcher(testPath);
  return includes.every(matches) && names.every(matches) && !excludes.some(matches);
}

/** `slow` for the filters `-m not slow`, `--tag ~slow` and their like. */
export function excludedTags(filter: string): string[] {
  const tags = filter.matchAll(/(?:\bnot |~|excludeTags |excludedGroups[ =]|filter_run_excluding )(\w+)/g);
  return [...tags].map(([, tag = '']) => tag);
}
