import type { TestScope } from './claim.js';
import { CODE, DETERMINERS, isAdverb, isNumber, type Lexicon, lexicon, mentions, PREPOSITIONS } from './lexicon.js';
import { namesTest, namesTestFile, pathOf } from './names.js';
import { phraseOf, type Word } from './words.js';

export type CheckKind = 'tests' | 'build' | 'typecheck' | 'lint';

/** A check that a clause speaks of. */
export interface Subject {
  kind: CheckKind;
  /** The position of its word in the clause. */
  index: number;
  scope: TestScope;
  names: string[];
  command?: string;
}

const TOOLS: [CheckKind, Lexicon][] = [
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
export const TEST_NOUNS = lexicon('test tests spec specs suite suites testing e2e doctests');
const NOUNS: [CheckKind, Lexicon][] = [
  ['tests', TEST_NOUNS],
  ['typecheck', lexicon('typechecks typescript')],
  ['lint', lexicon('linter linters linting lints')],
  ['build', lexicon('builds compilation compiler')],
];
/** Names of a check on a command line only; in prose they are ordinary words. */
const COMMAND_ONLY = lexicon('package assemble');
const LAUNCHERS = lexicon(`
  npm pnpm yarn bun npx bunx deno node make just task mise go cargo mvn mvnw gradle gradlew python python3 uv poetry bundle
  rake rails dotnet mix swift flutter dart composer php turbo nx bazel cmake sbt zig vite next ng docker stack cabal`);
const NEUTRAL_ARGUMENTS = lexicon(LAUNCHERS, 'run exec clean verify ./... . manage.py');
const FILTER_FLAG = /^(?:-[kmtpgw]|-run|-pl|--(?:grep|filter|tests|package|project|lib|testNamePattern)|-Dtest)(?:=|$)/;

const WHOLE = lexicon(
  DETERMINERS,
  'single full entire whole complete existing test project repo is of final automated total 100%',
);
const NEW = lexicon('new added newly');
const SOME = lexicon('both these those that this its their some');
/** Words before a noun phrase, rather than in it. */
const PHRASE_STARTS = lexicon(
  PREPOSITIONS,
  'i ran reran re-ran run running confirmed confirming confirm verified got passes pass passed no 0',
);
const SOME_FILES =
  /\b(?:changed|touched|modified|edited|affected|new|these|those|this|both) (?:files?|modules?|packages?|code)\b|\bfiles? (?:that )?i\b|\b(?:in|for) (?:the )?<code>/;
const ONE_TEST = /^(?:the|a|my|one|your) (?:test|spec)\b(?! run| result)|\be2e\b/;
const EVERYWHERE = lexicon(
  'project repo repository workspace suite codebase branch machine end total board packages change changes fix tree code',
);

/** Whether a word names a program that runs checks, whose say-so is evidence. */
export function isTool(text: string): boolean {
  return LAUNCHERS.has(text) || text === 'maven' || TOOLS.some(([, names]) => names.has(text));
}

export function startsCommand(line: string): boolean {
  const [program = ''] = line.split(' ', 1);
  return isTool(program) || /^(?:\.?\/|[A-Z_]+=|(?:sh|bash|cd|curl|ruby|java|perl|tsx|echo)$)/.test(program);
}

export function findSubjects(words: Word[]): Subject[] {
  return words.flatMap((word, index) => {
    if (word.text === CODE && !namesTest(word) && !namesTestFile(word)) return commandSubjects(word.raw, index);
    const kind = kindOf(words, index);
    // In "the Jest tests" and "`a.test.ts` tests" only the last word is the subject.
    if (!kind || kindOf(words, index + 1) === kind) return [];
    return [
      {
        kind,
        index,
        ...(kind === 'tests'
          ? scopeOfPhrase(words, index)
          : wholeUnless(SOME_FILES.test(phraseOf(words)) || words.some((other) => pathOf(other)))),
      },
    ];
  });
}

function wholeUnless(isPart: boolean): Pick<Subject, 'scope' | 'names'> {
  return { scope: isPart ? 'partial' : 'all', names: [] };
}

function selectsPart(arg: string): boolean {
  return /^(?:--filter|--package|-p)$/.test(arg) || (/\w\/|\.[a-z]+$/.test(arg) && !NEUTRAL_ARGUMENTS.has(arg));
}

function kindOf(words: Word[], index: number): CheckKind | undefined {
  const word = words[index];
  if (!word || COMMAND_ONLY.has(word.text)) return undefined;
  if (namesTest(word) || namesTestFile(word)) return 'tests';
  if (word.raw === 'Flow' && /^(?:finds|found|reports|passes|check)$/.test(words[index + 1]?.text ?? ''))
    return 'typecheck';
  if (word.text === 'compiler' && words.some(({ text }) => text === 'type' || text === 'typescript')) return undefined;
  if (word.text === 'type' || word.text === 'ts')
    return /^(?:errors?|issues)$/.test(words[index + 1]?.text ?? '') ? 'typecheck' : undefined;
  return [...NOUNS, ...TOOLS].find(([, names]) => names.has(word.text))?.[0];
}

function commandSubjects(line: string, index: number): Subject[] {
  return line
    .split('&&')
    .flatMap(makeTargets)
    .flatMap((part) => {
      const args = part
        .trim()
        .split(/\s+/)
        .filter((arg) => !/^[A-Z_]+=/.test(arg));
      const kind = commandKind(args.map((arg) => arg.replace(/^(?:\.\/|(?:[\w.]+\/)*bin\/)/, '')));
      if (!kind) return [];
      return [
        {
          kind,
          index,
          command: line,
          ...(kind === 'tests' && !line.startsWith('cd ')
            ? scopeOfCommand(args)
            : wholeUnless(line.startsWith('cd ') || args.slice(1).some(selectsPart))),
        },
      ];
    });
}

/** `make lint test` is two checks. */
function makeTargets(command: string): string[] {
  const [program, ...targets] = command.trim().split(' ');
  return program === 'make' && targets.length > 1 && targets.every(isTool)
    ? targets.map((target) => `make ${target}`)
    : [command];
}

function commandKind(args: string[]): CheckKind | undefined {
  const [program = ''] = args;
  const line = args.join(' ');
  if (/^(?:make(?: all| -j\d*)?|cargo check.*|tsc (?:-b|--build).*)$/.test(line)) return 'build';
  if (/^mvnw? (?:.* )?verify|^zig build test/.test(line)) return 'tests';
  for (const arg of LAUNCHERS.has(program) ? args.slice(1) : [program]) {
    const tool = TOOLS.find(
      ([, names]) => names.has(arg) || names.has(arg.replace(/^--(?=test$|build$)|[:-]\w.*/g, '')),
    );
    if (tool && (args.length > 1 || !COMMAND_ONLY.has(arg))) return tool[0];
  }
  return undefined;
}

function scopeOfCommand(args: string[]): Pick<Subject, 'scope' | 'names'> {
  const rest = args.slice(1).filter((arg) => !NEUTRAL_ARGUMENTS.has(arg) && !TOOLS.some(([, names]) => names.has(arg)));
  const filters = rest.some((arg) => FILTER_FLAG.test(arg) && !(arg === '-m' && args[0]?.startsWith('python')));
  const operands = rest.filter((arg) => !arg.startsWith('-'));
  const names = operands.filter((arg) => /\/|\.[a-z]+(?:$|::)/.test(arg));
  if (names.length > 0 && !filters) return { scope: 'named', names };
  return { scope: filters || operands.length > 0 ? 'partial' : 'all', names: [] };
}

/** Which tests a noun phrase means. Any qualifier that is not understood makes it `partial`. */
function scopeOfPhrase(words: Word[], index: number): Pick<Subject, 'scope' | 'names'> {
  const start = words.slice(0, index).findLastIndex(({ text }) => PHRASE_STARTS.has(text) && text !== 'of') + 1;
  const modifiers = words.slice(start, index);
  const complement = restrictiveComplement(words.slice(index + 1));
  const names = [...words.slice(start, index + 1), ...complement].flatMap((word) => testNameOf(word) ?? []);
  if (names.length > 0) return { scope: 'named', names };
  if (mentions([...modifiers, ...complement], NEW)) return { scope: 'new', names };
  const isRestricted = complement.length > 0 && !mentions(complement, EVERYWHERE);
  const isQualified = mentions(modifiers, SOME) || !modifiers.every(leavesWhole);
  return wholeUnless(isRestricted || isQualified || ONE_TEST.test(phraseOf(words.slice(start, index + 2))));
}

/** A test, a test file or a folder. "The tests for `parser.ts`" names none of these. */
function testNameOf(word: Word): string | undefined {
  const path = pathOf(word);
  if (path) return namesTestFile(word) || path.endsWith('/') ? path : undefined;
  return namesTest(word) || (word.text === CODE && /^\S*\/\S*$/.test(word.raw)) ? word.raw : undefined;
}

function leavesWhole({ text }: Word): boolean {
  return WHOLE.has(text) || isNumber(text) || isAdverb(text) || isTool(text) || /^\d+\/\d+$/.test(text);
}

/** "for the parser" in "the tests for the parser pass" and in "the tests pass for the parser". */
function restrictiveComplement(following: Word[]): Word[] {
  const start = following.findIndex(
    ({ text }, at) =>
      /^(?:in|for|under|covering|related|touching|around)$/.test(text) || (at === 0 && /^(?:i|that)$/.test(text)),
  );
  const isDuration = /^\d/.test(following[start + 1]?.text ?? '');
  return start < 0 || isDuration ? [] : following.slice(start);
}
