import type { LanguageId } from '../paths.js';
import { emptySelection, type RunnerSettings } from './facts.js';
import { matcherOf, type PatternSyntax } from './patterns.js';

/** A runner's command line. Each list of options is space-separated. */
interface Runner {
  /** How its command starts. */
  command: RegExp;
  language: LanguageId;
  /** What its plain arguments are. */
  operands: PatternSyntax | 'filter' | 'goals';
  includes?: string;
  excludes?: string;
  /** Options with a value that picks tests by name or tag. */
  filters?: string;
  /** Options without a value that leave tests out. */
  narrows?: string;
  switches?: string;
  thresholds?: string;
  /** Other options that take a value, which must not be mistaken for a path. */
  valued?: string;
}

const JS_VALUED = '-c --config --reporter --reporters -r --require --import --loader --timeout --maxWorkers -w --env';

const RUNNERS: Record<string, Runner> = {
  jest: {
    command: /^(jest|(react-scripts|craco) test)\b/,
    language: 'javascript',
    operands: 'regex',
    includes: '--testPathPattern --testPathPatterns --testRegex',
    excludes: '--testPathIgnorePatterns --modulePathIgnorePatterns',
    filters: '-t --testNamePattern --selectProjects --changedSince --shard',
    narrows: '-o --onlyChanged --onlyFailures --lastCommit --findRelatedTests',
    switches: '--listTests --showConfig -u --updateSnapshot --testFailureExitCode=0',
    valued: `${JS_VALUED} --coverageReporters --coverageDirectory --testTimeout --rootDir --outputFile`,
  },
  vitest: {
    command: /^vitest( run| watch)?\b/,
    language: 'javascript',
    operands: 'regex',
    includes: '--dir',
    excludes: '--exclude',
    filters: '-t --testNamePattern --project --shard',
    narrows: '--changed related',
    switches: 'list -u --update --dangerouslyIgnoreUnhandledErrors',
    thresholds: '--coverage.thresholds.lines --coverage.thresholds.branches',
    valued: `${JS_VALUED} --root --pool --environment --outputFile --mode`,
  },
  mocha: {
    command: /^_?mocha\b/,
    language: 'javascript',
    operands: 'glob',
    includes: '--spec',
    excludes: '--ignore --exclude',
    filters: '-g --grep -f --fgrep',
    switches: '--dry-run --pass-on-failing-test-suite',
    valued: `${JS_VALUED} -R -t -u --ui --file --extension --retries --slow`,
  },
  node: {
    command: /^(node|tsx)(?=.* --test( |$))/,
    language: 'javascript',
    operands: 'glob',
    filters: '--test-name-pattern --test-skip-pattern --test-shard',
    narrows: '--test-only',
    switches: '--test-update-snapshots',
    thresholds: '--test-coverage-lines --test-coverage-branches --test-coverage-functions',
    valued: `${JS_VALUED} --test-reporter --test-reporter-destination --test-concurrency --test-timeout`,
  },
  playwright: {
    command: /^playwright test\b/,
    language: 'javascript',
    operands: 'regex',
    filters: '-g --grep --grep-invert',
    switches: '--list',
    valued: `${JS_VALUED} --project --workers`,
  },
  otherJavascript: {
    command: /^(ava|tap|tape|jasmine|uvu|(bun|deno) test)\b/,
    language: 'javascript',
    operands: 'glob',
    filters: '-m --match -t --filter',
    valued: JS_VALUED,
  },
  pytest: {
    command: /^(pytest|py\.test)\b/,
    language: 'python',
    operands: 'glob',
    excludes: '--ignore --ignore-glob',
    filters: '-k -m --deselect',
    narrows: '--lf --last-failed',
    switches:
      '--co --collect-only --setup-only --setup-plan --fixtures --snapshot-update --suppress-tests-failed-exit-code',
    thresholds: '--cov-fail-under',
    valued:
      '-c -p -n -o -W -r --cov --cov-report --cov-config --tb --maxfail --durations --junitxml --junit-xml --timeout --basetemp --rootdir --import-mode --dist --color --log-level --reruns',
  },
  unittest: {
    command: /^unittest( discover)?\b/,
    language: 'python',
    operands: 'glob',
    includes: '-s --start-directory -p --pattern',
    filters: '-k',
    valued: '-t',
  },
  go: {
    command: /^(go test|gotestsum)\b/,
    language: 'go',
    operands: 'glob',
    filters: '-run -skip',
    narrows: '-short',
    switches: '-list -c -n -count=0 -exec=true',
    valued:
      '-count -timeout -tags -p -parallel -coverprofile -covermode -coverpkg -bench -cpu -o -ldflags -shuffle --format',
  },
  cargo: {
    command: /^cargo( \+\S+)? (test|nextest run|tarpaulin|llvm-cov)\b/,
    language: 'rust',
    operands: 'filter',
    filters: '--skip --test --bin --exclude -p --package -E',
    narrows: '--lib --doc --bins --examples --ignored',
    switches: '--no-run --list',
    thresholds: '--fail-under --fail-under-lines',
    valued:
      '--features -F --target --manifest-path -j --jobs --profile --test-threads --color --out --output-path --target-dir',
  },
  maven: {
    command: /^mvnw?(?=.* (test|verify|install|package)( |$))/,
    language: 'java',
    operands: 'goals',
    filters: '-Dtest -Dgroups -DexcludedGroups -Dsurefire.excludes -pl',
    switches:
      '-DskipTests -Dmaven.test.skip -Dmaven.test.failure.ignore -DtestFailureIgnore -fn --fail-never -Djacoco.skip',
  },
  gradle: {
    command: /^gradlew?(?=.* \S*(test|check|build)( |$))/,
    language: 'java',
    operands: 'goals',
    filters: '--tests',
    switches: '-x=test --exclude-task=test -x=check -m --dry-run',
    valued: '-x --exclude-task',
  },
  rspec: {
    command: /^rspec\b/,
    language: 'ruby',
    operands: 'glob',
    includes: '-P --pattern',
    excludes: '--exclude-pattern',
    filters: '-t --tag -e --example -E --example-matches',
    narrows: '--only-failures --next-failure',
    switches: '--dry-run --failure-exit-code=0',
    valued: '-r --require -f --format -o --out -I --order --seed --failure-exit-code --default-path',
  },
  minitest: {
    command: /^(rails test|ruby(?= .*(test|spec)))\b/,
    language: 'ruby',
    operands: 'glob',
    filters: '-n --name --exclude',
    valued: '-I -e -r',
  },
};

/** The settings of the runner that a command starts, if it starts one. */
export function readCommandLine(words: readonly string[], folder: string): RunnerSettings | undefined {
  const line = words.join(' ');
  for (const [name, { command }] of Object.entries(RUNNERS)) {
    const start = command.exec(line)?.[0];
    if (start && /^( |$)/.test(line.slice(start.length)))
      return readOptions(name, words.slice(start.split(' ').length), folder);
  }
  return undefined;
}

export function readOptions(name: string, words: readonly string[], folder: string): RunnerSettings {
  const runner = RUNNERS[name];
  const settings: RunnerSettings = { ...emptySelection(), runner: name, language: runner?.language };
  if (!runner) return settings;
  const listed = (options: string | undefined, option: string): boolean =>
    options?.split(' ').includes(option) ?? false;
  const syntax = name === 'jest' ? 'regex' : 'glob';
  const operands: string[] = [];
  const pending = [...words];
  for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
    const [option = '', attached] = word.startsWith('-') ? word.split(/=(.*)/s) : [word];
    const takesValue = [runner.includes, runner.excludes, runner.filters, runner.thresholds, runner.valued].some(
      (options) => listed(options, option),
    );
    const value = attached ?? (takesValue && !pending[0]?.startsWith('-') ? pending.shift() : undefined) ?? '';
    const isSwitch =
      listed(runner.switches, `${option}=${value}`) || (listed(runner.switches, option) && value !== 'false');
    if (isSwitch || option === '--help' || option === '--version') settings.switches.push(`${option} ${value}`.trim());
    else if (value.includes('$')) continue;
    else if (listed(runner.includes, option)) settings.includes.push(matcherOf([value], syntax, folder));
    else if (listed(runner.excludes, option))
      settings.excludes.push(matcherOf(name === 'rspec' ? value.split(/,(?![^{]*\})/) : [value], syntax, folder));
    else if (listed(runner.filters, option) || listed(runner.narrows, option))
      settings.filters.push(`${option} ${value}`.trim());
    else if (listed(runner.thresholds, option)) settings.thresholds.set('coverage', Number(value));
    else if (!option.startsWith('-')) operands.push(option);
  }
  if (words.includes('--no-cov')) settings.thresholds.clear();
  addOperands(settings, runner, operands, folder);
  return settings;
}

function addOperands(settings: RunnerSettings, { operands: kind }: Runner, operands: string[], folder: string): void {
  // `$(go list ./... | grep -v slow)`
  const leftOut = [...operands.join(' ').matchAll(/\| *grep -vE? ['"]?([^'"\s)]+)/g)].map(
    ([, pattern = '']) => pattern,
  );
  if (leftOut.length > 0) settings.excludes.push(matcherOf(leftOut, 'regex', folder));
  // What a variable or a placeholder holds is not known, so it may be everything.
  if (kind === 'goals' || operands.length === 0 || operands.some((operand) => /\$|^\{|^\d+$/.test(operand))) return;
  if (kind === 'filter') return void settings.filters.push(...operands);
  settings.filters.push(...operands.filter((operand) => /::|:\d+$/.test(operand)));
  const paths = operands.map((operand) => operand.replace(/::.*|:\d+$/, ''));
  // unittest takes dotted modules, and a Go package is a folder without those under it.
  const modules = paths.flatMap((name) => [name, `${name.replace(/\.[A-Z].*/, '').replaceAll('.', '/')}{,.py}`]);
  const packages = paths.map((name) => (name.endsWith('...') ? name : `${name}/*.go`));
  const patterns = settings.runner === 'unittest' ? modules : settings.runner === 'go' ? packages : paths;
  settings.includes.push(matcherOf(patterns, kind, folder));
}
