import path from 'node:path';
import type { CheckKind } from '../../verify/checks/check.js';
import { readSummary } from '../../verify/checks/summaries/index.js';
import type { PastCall } from './transcript.js';

export interface PastCheck {
  kind: CheckKind;
  /** Undefined when the transcript cannot tell, as when a pipe hid the exit code. */
  passed: boolean | undefined;
  call: PastCall;
}

/** Words in a program's name or its subcommands that say which check it is. */
const CHECK_WORDS: Record<CheckKind, ReadonlySet<string>> = {
  tests: new Set('test tests pytest unittest jest vitest mocha rspec nextest ctest phpunit tox gotestsum'.split(' ')),
  build: new Set(['build', 'compile']),
  typecheck: new Set(['typecheck', 'tsc', 'mypy', 'pyright']),
  lint: new Set('lint eslint oxlint ruff flake8 pylint clippy rubocop vet'.split(' ')),
};
const KINDS = Object.keys(CHECK_WORDS) as CheckKind[];

/** Programs whose first arguments name what they run. With any other, such as `grep test`, those are only text. */
const LAUNCHERS = new Set(
  'npm pnpm yarn bun npx bunx node deno python python3 uv poetry go cargo mvn mvnw gradle gradlew bundle rake rails make just task mise dotnet swift mix sh bash time timeout'.split(
    ' ',
  ),
);
const SUBCOMMAND_DEPTH = 3;

const HEREDOC_ONWARDS = /<<[\s\S]*/;
const QUOTE_OR_REDIRECT = /"[^"]*"|'[^']*'|\d?>&?\s*\S+/g;
const ASSIGNMENT = /^\w+=/;

/** Names that can stand for every check at once. */
const CATCH_ALLS = new Set(['ci', 'check', 'verify', 'validate', 'all']);

/** Of each kind of check that these calls ran, the last run. */
export function lastRuns(calls: readonly PastCall[]): PastCheck[] {
  const runs = new Map<CheckKind, PastCheck>();
  for (const call of calls.toReversed()) {
    for (const [kind, passed] of checksRunBy(call))
      if (!runs.has(kind)) runs.set(kind, { kind, passed: passed(), call });
  }
  return [...runs.values()];
}

const UNKNOWN = KINDS.map((kind): Run => [kind, () => undefined]);

/** A kind of check, and a way to learn how it came out. Reading a runner's output is slow, and seldom needed. */
type Run = [kind: CheckKind, passed: () => PastCheck['passed']];

/** A subagent, or a command such as `make ci`, may have run any of them out of sight. */
function checksRunBy({ action, outcome }: PastCall): Run[] {
  const [operation] = action.operations;
  if (!outcome?.ran) return [];
  if (operation?.kind !== 'shell') return /^(agent|task)$/i.test(action.tool) ? UNKNOWN : [];
  const line = stepsOf(operation.command);
  const lastSwap = line.findLastIndex(swapsFiles);
  const steps = line.slice(lastSwap + 1).map(namingWords);
  if (steps.some((words) => words.some((word) => CATCH_ALLS.has(word)))) return UNKNOWN;
  const runs = KINDS.flatMap((kind): Run[] => {
    const isCheck = (words: string[]): boolean => words.some((word) => CHECK_WORDS[kind].has(word));
    const passed = (): PastCheck['passed'] => {
      if (kind === 'tests' && reportsFailedTests(outcome.output, action.cwd)) return false;
      // The exit code is the check's own only where the line runs nothing else that could fail.
      return lastSwap < 0 && steps.every(isCheck) ? !outcome.failed : undefined;
    };
    return steps.some(isCheck) ? [[kind, passed]] : [];
  });
  return lastSwap < 0 ? runs : [...runs, ...UNKNOWN];
}

/** Agents stash a fix to see a test fail without it. What ran before such a step says nothing of the files after it. */
function swapsFiles([program, subcommand = '']: readonly string[]): boolean {
  return program === 'git' && ['stash', 'checkout', 'switch', 'restore', 'bisect'].includes(subcommand);
}

/** No report file counts as written after an infinite start, so only the output is read. */
function reportsFailedTests(output: string, cwd: string): boolean {
  return (readSummary({ output, cwd, startedAt: Infinity }, '')?.counts?.failed ?? 0) > 0;
}

/** The words of each program on the line. This only sorts commands, so a rough split is enough. */
function stepsOf(command: string): string[][] {
  return command
    .replace(HEREDOC_ONWARDS, '')
    .replace(QUOTE_OR_REDIRECT, ' ')
    .split(/[;&|\n()]+/)
    .map((step) => step.split(/\s+/).filter((word) => word !== '' && !ASSIGNMENT.test(word)))
    .filter(([program]) => program !== undefined && program !== 'cd');
}

/** `npm run test:unit` is named by `run`, `test` and `unit`. */
function namingWords([program = '', ...args]: readonly string[]): string[] {
  // The shell's own `test` runs no tests, though `./test` may.
  if (program === 'test') return [];
  const names = LAUNCHERS.has(path.basename(program)) ? args.slice(0, SUBCOMMAND_DEPTH) : [program];
  return names.flatMap((name) =>
    path
      .basename(name)
      .toLowerCase()
      .split(/[^a-z\d]+/),
  );
}
