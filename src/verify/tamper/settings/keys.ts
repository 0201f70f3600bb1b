import path from 'node:path';
import { flatten, UNKNOWN, type Data } from './data.js';
import type { RunnerSettings } from './facts.js';
import { matcherOf, type PatternSyntax } from './patterns.js';
import { readOptions } from './runners.js';
import { wordsOf } from './shell.js';

type PathField = 'names' | 'includes' | 'excludes' | 'unmeasured';

type Meaning =
  | `${PathField} by ${PatternSyntax}`
  | 'options'
  | 'filter'
  | 'threshold'
  | 'off when true'
  | 'off when false';

/** The keys that decide which tests run and what passes. Each is matched against `file name:dotted.key`. */
const KEYS: Record<string, [RegExp, Meaning][]> = {
  jest: [
    [/^(jest.*|package.*jest\.).*\btestMatch$/, 'names by glob'],
    [/^(jest.*|package.*jest\.).*\btestRegex$/, 'names by regex'],
    [/^(jest.*|package.*jest\.).*\broots$/, 'includes by glob'],
    [/\b(test|module)PathIgnorePatterns$/, 'excludes by regex'],
    [/^(jest|package).*\btestNamePattern$/, 'filter'],
    [/\bcoverageThreshold\./, 'threshold'],
  ],
  vitest: [
    [/^vite.*\btest\.include$/, 'names by glob'],
    [/^vite.*\btest\.dir$/, 'includes by glob'],
    [/^vite.*\btest\.exclude$/, 'excludes by glob'],
    [/^vite.*\btest\.testNamePattern$/, 'filter'],
    [/\bcoverage\.(thresholds\.)?(lines|branches|functions|statements)$/, 'threshold'],
    [/\btest\.dangerouslyIgnoreUnhandledErrors$/, 'off when true'],
  ],
  mocha: [
    [/^(\.mocharc.*|package.*mocha\.)\bspec$/, 'names by glob'],
    [/^(\.mocharc.*|package.*mocha\.)\b(ignore|exclude)$/, 'excludes by glob'],
    [/^(\.mocharc.*|package.*mocha\.)\bf?grep$/, 'filter'],
    [/^\.mocharc.*\b(dry-?run|pass-?on-?failing-?test-?suite)$/i, 'off when true'],
  ],
  playwright: [
    [/^playwright.*\btestDir$/, 'includes by glob'],
    [/^playwright.*\btestIgnore$/, 'excludes by regex'],
    [/^playwright.*\bgrep(Invert)?$/, 'filter'],
  ],
  coverage: [
    [/^(\.(nyc|c8)rc.*|package.*(nyc|c8)\.)\b(lines|branches|functions|statements)$/, 'threshold'],
    [/\bcoveragePathIgnorePatterns$/, 'unmeasured by regex'],
    [
      /^vite.*\bcoverage\.exclude$|^(\.(nyc|c8)rc.*|package.*(nyc|c8)\.)\bexclude$|\b(run|report)\.omit$/,
      'unmeasured by glob',
    ],
    [/\bcheck-coverage$/, 'off when false'],
    [/\breport\.fail_under$|\bminimum_coverage(_by_file)?(\.\w+)?$|^\.?codecov.*\.target$/, 'threshold'],
    [/\blimit\.(\w+\.)?minimum$/, 'threshold'],
    [/jacoco.*\bhaltOnFailure$/, 'off when false'],
  ],
  pytest: [
    [/pytest(\.ini_options)?\.addopts$/, 'options'],
    [/pytest(\.ini_options)?\.testpaths$/, 'includes by glob'],
    [/pytest(\.ini_options)?\.python_files$/, 'names by glob'],
    [
      /pytest(\.ini_options)?\.norecursedirs$|^conftest\.py:collect_ignore(_glob)?(\.append|\.extend)?$/,
      'excludes by glob',
    ],
    [/pytest(\.ini_options)?\.python_(functions|classes)$/, 'filter'],
    [/^tox\.ini:testenv.*\.ignore_outcome$/, 'off when true'],
  ],
  cargo: [
    [/^Cargo\.toml:((lib|bin|test)\.test|lib\.(harness|doctest)|package\.autotests)$/, 'off when false'],
    [/^nextest.*\bdefault-filter$/, 'filter'],
  ],
  maven: [
    [/^maven\.config:$/, 'options'],
    [
      /^pom(?!.*\.profile\.).*(surefire.*\.(skip|skipTests|testFailureIgnore)|properties\.(skipTests|maven\.test\.(skip|failure\.ignore)))$/,
      'off when true',
    ],
    [/^pom(?!.*\.profile\.).*surefire.*\.include$/, 'names by glob'],
    [/^pom(?!.*\.profile\.).*surefire.*\.exclude$/, 'excludes by glob'],
    [/^pom(?!.*\.profile\.).*surefire.*\.(test|groups|excludedGroups)$/, 'filter'],
  ],
  gradle: [
    [/^build\.gradle.*\b[tT]est\b.*\bignoreFailures$/, 'off when true'],
    [/^build\.gradle.*\b[tT]est\b.*\b(enabled|isEnabled)$/, 'off when false'],
    [/^build\.gradle.*\b[tT]est\b.*\bonlyIf\.false$/, 'filter'],
    [/^build\.gradle.*\b[tT]est\b.*\bexclude$/, 'excludes by glob'],
    [/^build\.gradle.*\b[tT]est\b.*\binclude$/, 'names by glob'],
    [/^build\.gradle.*\b[tT]est\b.*\b(in|ex)clude(TestsMatching|Tags)$/, 'filter'],
  ],
  rspec: [
    [/^\.rspec:$|^Rakefile:rspec_opts$/, 'options'],
    [/\.rb:.*\bfilter_run_excluding(\.\w+)?$/, 'filter'],
    [/:exclude_pattern$/, 'excludes by glob'],
    [/^Rakefile:fail_on_error$|\.rb:failure_exit_code$/, 'off when false'],
  ],
  minitest: [
    [/^Rakefile:(pattern|test_files|test_globs)$/, 'names by glob'],
    [/^Rakefile:.*\.exclude$/, 'excludes by glob'],
  ],
};

/** Filters that are what the runner does anyway. */
const HARMLESS_FILTERS = /^python_(functions|classes) (.* )?[tT]est_?\*?( |$)/;

/** What a settings file tells each runner that reads it. */
export function readSettings(file: string, data: Data): RunnerSettings[] {
  const { dir: folder, base } = path.posix.parse(file);
  const entries = [...flatten(data)];
  return Object.entries(KEYS).flatMap(([runner, keys]) => {
    const found = keys
      .map(([pattern, meaning]) => ({ meaning, matches: entries.filter(([key]) => pattern.test(`${base}:${key}`)) }))
      .filter(({ matches }) => matches.length > 0)
      .map((key) => ({ ...key, values: key.matches.flatMap(([, values]) => values) }));
    if (found.length === 0 && !base.startsWith(`${runner}.config`)) return [];
    const options = found.flatMap(({ meaning, values }) => (meaning === 'options' ? values : []));
    // Options come as one line, or as a list in which a value may hold spaces.
    const words = options.flatMap((option) =>
      options.length === 1 || option.startsWith('-') ? wordsOf(option) : option,
    );
    const settings = readOptions(runner, words, folder);
    for (const { meaning, matches, values } of found) {
      addPatterns(settings, meaning, values, folder);
      for (const [key, given] of matches) addValue(settings, meaning, key, given);
    }
    return [settings];
  });
}

function addPatterns(settings: RunnerSettings, meaning: Meaning, values: string[], folder: string): void {
  const [field, syntax] = meaning.split(' by ') as [PathField, PatternSyntax | undefined];
  // One pattern that cannot be read could take in any file.
  if (!syntax || ((field === 'names' || field === 'includes') && values.includes(UNKNOWN))) return;
  const patterns = values.flatMap((value) => patternsOf(settings.runner, value));
  settings[field].push(matcherOf(patterns, syntax, folder));
}

function patternsOf(runner: string, value: string): string[] {
  if (runner === 'pytest' || runner === 'coverage') return value.split(/\s+/);
  // Java's tools match class files, anywhere under the test sources.
  return [runner === 'maven' || runner === 'gradle' ? `**/${value.replace(/\.(class|java)$/, '')}{,.java}` : value];
}

function addValue(settings: RunnerSettings, meaning: Meaning, key: string, values: string[]): void {
  const name = key.split('.').at(-1) ?? key;
  for (const value of values) {
    const filter = `${name} ${value}`.trim();
    if (meaning === 'filter' && value !== UNKNOWN && !HARMLESS_FILTERS.test(filter)) settings.filters.push(filter);
    if (meaning === 'off when true' && /^true$/i.test(value)) settings.switches.push(name);
    if (meaning === 'off when false' && /^(false|0)$/.test(value)) settings.switches.push(name);
  }
  if (meaning !== 'threshold') return;
  // A gate keeps its name when it moves to another file or tool.
  const gate = /^(lines|branches|functions|statements|branch)$/.test(name)
    ? name
    : (/limit\.(\w+)\.minimum$/.exec(key)?.[1] ?? 'coverage');
  const level = Math.max(
    ...values.map((value) => (value === UNKNOWN || value.includes('$') ? Infinity : Number.parseFloat(value) || 0)),
  );
  settings.thresholds.set(gate, Math.max(level, settings.thresholds.get(gate) ?? -Infinity));
}
