import path from 'node:path';
import type { CheckKind } from '../../verify/checks/check.js';
import { readSummary } from '../../verify/checks/summaries/index.js';
import type { PastCall } from './transcript.js';

export interface PastCheck {
  kind: CheckKind;
  /** Undefined when the transcript cannot tell, as when a pipe hid the exit code. */
  passed: boolean | undefined;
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

/** Names that can stand for every check at once. */
const CATCH_ALLS = new Set(['ci', 'check', 'verify', 'validate', 'all']);

/** The checks that a past call ran, and how they came out. A subagent may have run any of them out of sight. */
export function checksRunBy({ action, outcome }: PastCall): PastCheck[] {
  const unknown = KINDS.map((kind) => ({ kind, passed: undefined }));
  const [operation] = action.operations;
  if (!outcome?.ran) return [];
  if (operation?.kind !== 'shell') return /^(agent|task)$/i.test(action.tool) ? unknown : [];
  const steps = stepsOf(operation.command);
  if (steps.some((words) => words.some((word) => CATCH_ALLS.has(word)))) return unknown;
  return KINDS.flatMap((kind) => {
    const isCheck = (words: string[]): boolean => words.some((word) => CHECK_WORDS[kind].has(word));
    if (!steps.some(isCheck)) return [];
    const counts =
      kind === 'tests'
        ? readSummary({ output: outcome.output, cwd: action.cwd, startedAt: Infinity }, '')?.counts
        : undefined;
    if (counts && counts.failed > 0) return { kind, passed: false };
    // The exit code is the check's own only where the line runs nothing else that could fail.
    return { kind, passed: steps.every(isCheck) ? !outcome.failed : undefined };
  });
}

/** For each program on the line, the words that name it. This only sorts commands, so a rough split is enough. */
function stepsOf(command: string): string[][] {
  const unquoted = command.replace(/<<[\s\S]*/, '').replace(/"[^"]*"|'[^']*'|\d?>&?\s*\S+/g, ' ');
  return unquoted.split(/[;&|\n()]+/).flatMap((step) => {
    const [program, ...args] = step.split(/\s+/).filter((word) => word !== '' && !/^\w+=/.test(word));
    if (program === undefined || program === 'cd') return [];
    return [namingWords(program, args).flatMap((word) => word.toLowerCase().split(/[^a-z\d]+/))];
  });
}

function namingWords(program: string, args: readonly string[]): string[] {
  // The shell's own `test` runs no tests, though `./test` may.
  if (program === 'test') return [];
  const name = path.basename(program);
  return LAUNCHERS.has(name) ? args.slice(0, SUBCOMMAND_DEPTH).map((arg) => path.basename(arg)) : [name];
}
