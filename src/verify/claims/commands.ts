import type { TestScope } from './claim.js';
import { type Lexicon, lexicon } from './lexicon.js';

export type CheckKind = 'tests' | 'build' | 'typecheck' | 'lint';

/** How much of the project a check covers. */
export interface Coverage {
  scope: TestScope;
  names: string[];
}

export const TOOLS: [CheckKind, Lexicon][] = [
  [
    'typecheck',
    lexicon(
      'tsc vue-tsc tsgo mypy pyright basedpyright pyre sorbet srb svelte-check dialyzer pytype pyrefly typecheck type-check check-types types',
    ),
  ],
  [
    'lint',
    lexicon(`
    lint eslint oxlint biome stylelint ruff flake8 pylint clippy rubocop standardrb golangci-lint staticcheck vet shellcheck
    checkstyle ktlint detekt swiftlint credo phpcs phpstan hadolint markdownlint clang-tidy yamllint actionlint tflint cppcheck psalm spotbugs pmd
    hlint luacheck sqlfluff pycodestyle tslint scalafix`),
  ],
  [
    'tests',
    lexicon(
      'test tests pytest unittest tox jest vitest mocha karma jasmine rspec minitest phpunit junit ctest nextest playwright cypress bats exunit nox gotestsum nunit xunit testng gtest xctest',
    ),
  ],
  ['build', lexicon('build compile assemble package webpack xcodebuild msbuild ninja javac gcc')],
];
const NAMES_NO_TOOL = lexicon('lint typecheck type-check check-types types');

/** The linters or type checkers that a word or a command line names. A project may have several that disagree. */
export function analysersIn(text: string, kind: CheckKind): string[] {
  const known = kind === 'lint' || kind === 'typecheck' ? TOOLS.find(([each]) => each === kind)?.[1] : undefined;
  return text.split(/[^\w-]+/).filter((word) => known?.has(word) && !NAMES_NO_TOOL.has(word));
}

/** Names of a check on a command line only; in prose they are ordinary words. */
export const COMMAND_ONLY = lexicon('package assemble');
const LAUNCHERS = lexicon(`
  npm pnpm yarn bun npx bunx deno node make just task mise go cargo mvn mvnw gradle gradlew python python3 uv poetry bundle
  rake rails dotnet mix swift flutter dart composer php turbo nx bazel cmake sbt zig vite next ng docker stack cabal`);
const NEUTRAL_ARGUMENTS = lexicon(LAUNCHERS, 'run exec clean verify ./... . manage.py');
const FILTER_FLAG = /^(?:-[kmtpgw]|-run|-pl|--(?:grep|filter|tests|package|project|lib|testNamePattern)|-Dtest)(?:=|$)/;
const VARIABLE = /^[A-Z_]+=/;
/** `./gradlew`, `.venv/bin/pytest`. */
const PROGRAM_FOLDER = /^(?:\.\/|(?:[\w.]+\/)*bin\/)/;
const OTHER_PROGRAMS = lexicon('sh bash cd curl ruby java perl tsx echo');

/** Whether a word names a program that runs checks, whose say-so is evidence. */
export function isTool(text: string): boolean {
  return LAUNCHERS.has(text) || text === 'maven' || TOOLS.some(([, names]) => names.has(text));
}

export function startsCommand(line: string): boolean {
  const [program = ''] = line.split(' ', 1);
  return isTool(program) || OTHER_PROGRAMS.has(program) || VARIABLE.test(program) || /^\.?\//.test(program);
}

/** The checks that a quoted command line runs. */
export function checksRunBy(line: string): (Coverage & { kind: CheckKind })[] {
  const isElsewhere = line.startsWith('cd ');
  const commands = line.split('&&').flatMap(makeTargets);
  return commands.flatMap((command) => {
    const args = command.split(/\s+/).filter((arg) => arg && !VARIABLE.test(arg));
    const kind = commandKind(args.map((arg) => arg.replace(PROGRAM_FOLDER, '')));
    if (!kind) return [];
    if (kind === 'tests' && !isElsewhere) return { kind, ...testsChosenBy(args) };
    return { kind, ...wholeUnless(isElsewhere || args.slice(1).some(selectsPart)) };
  });
}

export function wholeUnless(isPart: boolean): Coverage {
  return { scope: isPart ? 'partial' : 'all', names: [] };
}

function selectsPart(arg: string): boolean {
  const isPath = /\w\/|\.[a-z]+$/.test(arg) && !NEUTRAL_ARGUMENTS.has(arg);
  return isPath || ['--filter', '--package', '-p'].includes(arg);
}

/** `make lint test` is two checks. */
function makeTargets(command: string): string[] {
  const [program, ...targets] = command.trim().split(' ');
  return program === 'make' && targets.length > 1 && targets.every(isTool)
    ? targets.map((target) => `make ${target}`)
    : [command];
}

/** Commands whose words do not name their check. */
const UNUSUAL_COMMANDS: [RegExp, CheckKind][] = [
  [/^make(?: all| -j\d*)?$/, 'build'],
  [/^cargo check/, 'build'],
  [/^tsc (?:-b|--build)/, 'build'],
  [/^mvnw? (?:.* )?verify/, 'tests'],
  [/^zig build test/, 'tests'],
];

function commandKind(args: string[]): CheckKind | undefined {
  const [program = ''] = args;
  const line = args.join(' ');
  const unusual = UNUSUAL_COMMANDS.find(([shape]) => shape.test(line));
  if (unusual) return unusual[1];
  for (const arg of LAUNCHERS.has(program) ? args.slice(1) : [program]) {
    // `test:unit`, `lint-js`, `node --test`.
    const stem = arg.replace(/^--(?=test$|build$)|[:-]\w.*/g, '');
    const tool = TOOLS.find(([, names]) => names.has(arg) || names.has(stem));
    if (tool && (args.length > 1 || !COMMAND_ONLY.has(arg))) return tool[0];
  }
  return undefined;
}

function testsChosenBy(args: string[]): Coverage {
  const rest = args.slice(1).filter((arg) => !NEUTRAL_ARGUMENTS.has(arg) && !TOOLS.some(([, names]) => names.has(arg)));
  const filters = rest.some((arg) => FILTER_FLAG.test(arg) && !(arg === '-m' && args[0]?.startsWith('python')));
  const operands = rest.filter((arg) => !arg.startsWith('-'));
  const names = operands.filter((arg) => /\/|\.[a-z]+(?:$|::)/.test(arg));
  if (names.length > 0 && !filters) return { scope: 'named', names };
  return { scope: filters || operands.length > 0 ? 'partial' : 'all', names: [] };
}
