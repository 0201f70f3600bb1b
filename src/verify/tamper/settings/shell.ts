import path from 'node:path';
import { parse, type Command, type SyntaxNode as Node } from 'unbash';
import type { RunnerSettings } from './facts.js';
import { readCommandLine, readOptions } from './runners.js';

/** One start of a test runner. */
export interface TestRun extends RunnerSettings {
  command: string;
  /** Whether failing tests make the whole script fail. */
  canFail: boolean;
}

export interface Shell {
  folder: string;
  /** `set -e` and `set -o pipefail`. */
  stopsOnError: boolean;
  hasPipefail: boolean;
  /** The variables that the script and its surroundings set. */
  variables: Record<string, string>;
  /** The runs behind `npm run x` or `make x`, or undefined where that is not known. */
  delegate(tool: 'package' | 'make', name: string, args: string[], folder: string): TestRun[] | undefined;
}

/** Programs that run the rest of their command line. */
const WRAPPERS = [
  /^(npx|bunx|(pnpm|npm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|hatch|pdm) run)(?= |$)/,
  /^(python[\d.]*|coverage run) (-\S+ )*-m(?= |$)/,
  /^(cross-env|env|dotenv|time|timeout \S+|xvfb-run|nyc|c8|exec|sudo)(?= |$)/,
];
const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;
/** Programs that run no tests, even where their arguments name some. */
const INERT =
  /^(echo|printf|true|:|exit|cat|ls|test|\[|rm|mkdir|cp|mv|cd|touch|git|pip3?|export|tsc|eslint|prettier|ruff|flake8|mypy|black|rubocop|chmod|sleep|grep|tee)$/;
/** Variables from which a runner takes more options. */
const OPTION_VARIABLES: Record<string, string> = {
  pytest: 'PYTEST_ADDOPTS',
  go: 'GOFLAGS',
  rspec: 'SPEC_OPTS',
  mvn: 'MAVEN_ARGS',
};
const TASK_RUNNERS = /^(tox|nox|rake)$/;

/** The same runs, where their failure is ignored. */
export function excused(runs: TestRun[]): TestRun[] {
  return runs.map((run) => ({ ...run, canFail: false }));
}

/** The test runs in a shell script. Commands are only read, never run. */
export function runsIn(script: string, given: Shell): TestRun[] {
  const shell = { ...given };
  const sourceOf = (node: Node): string => script.slice(node.pos, node.end);
  // Whether the code exits with an error, or keeps the status for later.
  const fails = (node: Node): boolean =>
    /\b(exit|return)( +(?!0\b)\S|\s*(;|$))|\bfalse\b|\$\?|\w=1\b/.test(sourceOf(node));

  const sequence = (statements: readonly Node[]): TestRun[] => {
    const stop = statements.findIndex((statement) => /^exit\b/.test(sourceOf(statement)));
    return statements.slice(0, stop < 0 ? undefined : stop).flatMap((statement, index) => {
      const runs = visit(statement);
      const rest = statements.slice(index + 1);
      const decides = rest.length === 0 || shell.stopsOnError || rest.some((next) => sourceOf(next).includes('$?'));
      return decides ? runs : excused(runs);
    });
  };

  const visit = (node: Node): TestRun[] => {
    switch (node.type) {
      case 'Statement':
        return node.background ? excused(visit(node.command)) : visit(node.command);
      case 'Command':
        return commandRuns(node, shell);
      case 'Pipeline':
        return node.commands.flatMap((stage, index) =>
          shell.hasPipefail || index === node.commands.length - 1 || script.includes('PIPESTATUS')
            ? visit(stage)
            : excused(visit(stage)),
        );
      case 'AndOr':
        return node.commands.flatMap((step, index) => {
          if (
            node.operators[index - 1] === '||' &&
            /^(true|:|echo|exit 0)\b/.test(sourceOf(node.commands[index - 1] ?? step))
          )
            return [];
          const fallback = node.operators.includes('||', index) ? node.commands.at(-1) : undefined;
          return fallback && !fails(fallback) && !visit(fallback).some((run) => run.canFail)
            ? excused(visit(step))
            : visit(step);
        });
      case 'If': {
        const tested = sequence(node.clause.commands);
        const branches = [node.then, ...node.elif.map((branch) => branch.then), ...(node.else ? [node.else] : [])];
        return [
          ...(fails(node) ? tested : excused(tested)),
          ...(/^false\b/.test(sourceOf(node.clause)) ? [] : branches.flatMap(visit)),
        ];
      }
      case 'CompoundList':
        return sequence(node.commands);
      case 'Redirected':
        return visit(node.command);
      case 'Subshell':
      case 'BraceGroup':
      case 'For':
      case 'While':
      case 'Function':
        return visit(node.body);
      default:
        return [];
    }
  };
  return sequence(parse(script).commands);
}

/** The words of a line of options, with their quotes removed. */
export function wordsOf(line: string): string[] {
  const command = parse(`: ${line.replace(/^[ \t]*#.*/gm, '').replaceAll('\n', ' ')}`).commands[0]?.command;
  return command?.type === 'Command' ? wordsOfCommand(command).slice(1) : [];
}

function wordsOfCommand({ name, args }: Command): string[] {
  return [name?.value ?? '', ...args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))];
}

/** Follows `set`, `cd` and `export`. */
function applyBuiltIn(program: string, args: string[], shell: Shell): void {
  if (program === 'set') {
    if (/^[-+]\w*e/.test(args[0] ?? '')) shell.stopsOnError = args[0]?.startsWith('-') ?? false;
    if (args.includes('pipefail')) shell.hasPipefail = !args.includes('+o');
  }
  if (program === 'cd' && args[0]) shell.folder = path.posix.join(shell.folder, args[0]);
  if (program === 'export') shell.variables = { ...shell.variables, ...variablesIn(args) };
}

function variablesIn(words: readonly string[]): Record<string, string> {
  const assignments = words.flatMap((word) => [...word.matchAll(/^(\w+)=(["']?)(.*)\2$/gs)]);
  return Object.fromEntries(assignments.map(([, name = '', , value = '']) => [name, value]));
}

function commandRuns(command: Command, shell: Shell): TestRun[] {
  const written = wordsOfCommand(command);
  const [program = '', ...given] = unwrapped(written);
  applyBuiltIn(program, given, shell);
  if (/^(ba)?sh$/.test(program) && given[0] === '-c') return runsIn(given[1] ?? '', { ...shell, stopsOnError: false });
  const own = command.prefix.flatMap((item) => (item.type === 'Assignment' ? item.text : []));
  const options = { ...shell.variables, ...variablesIn(own) }[OPTION_VARIABLES[program] ?? ''];
  const args = [...given, ...wordsOf(options ?? '')];
  const line = written.join(' ');
  const settings =
    readCommandLine([program, ...args], shell.folder) ??
    (PACKAGE_MANAGERS.test(program) ? readCommandLine(args, shell.folder) : undefined);
  if (settings) {
    // The gates of nyc and c8, which come before the runner.
    for (const [, name = '', value] of line.matchAll(/--(lines|branches|functions|statements)[= ](\d+)/g))
      settings.thresholds.set(name, Number(value));
    return [{ ...settings, command: line, canFail: true }];
  }
  const delegated = delegatedRuns(program, args, shell);
  if (delegated) return delegated.map((run) => ({ ...run, command: `${line}: ${run.command}` }));
  const isBuildTool = /^(mvnw?|gradlew?|go|cargo)$/.test(program) || /^(install|ci|add|sync)$/.test(args[0] ?? '');
  const namesTests = [program, ...args].some(
    (word) => !word.includes(' ') && /(^|[^a-z])(tests?|specs?)([^a-z]|$)/.test(word),
  );
  if (INERT.test(program) || isBuildTool || !(namesTests || TASK_RUNNERS.test(program))) return [];
  return [unknownRun(line, shell.folder)];
}

/** A project's own script, taken to run everything. */
export function unknownRun(command: string, folder: string): TestRun {
  return { ...readOptions('script', [], folder), command, canFail: true };
}

function unwrapped(words: string[]): string[] {
  const line = [path.posix.basename(words[0] ?? ''), ...words.slice(1)];
  const wrapper = WRAPPERS.map((pattern) => pattern.exec(line.join(' '))?.[0]).find(Boolean);
  const isRunnerScript =
    wrapper === undefined &&
    line[0] === 'node' &&
    /\/(jest|mocha)(\.js)?$/.test(line.find((word, index) => index > 0 && !word.startsWith('-')) ?? '');
  if (wrapper === undefined && !isRunnerScript) return line;
  const rest = line.slice(wrapper?.split(' ').length ?? 1);
  // The wrapper's options may have values, so a known runner is the surer sign of where the command starts.
  const known = rest.findIndex(
    (word, index) =>
      TASK_RUNNERS.test(word) || (readCommandLine(rest.slice(index), '') && rest[index - 1] !== '--with'),
  );
  const start = known >= 0 ? known : rest.findIndex((word) => !/^(-|\w+=|\d+$)/.test(word));
  return start < 0
    ? line
    : unwrapped(rest.slice(start).map((word, index) => (index === 0 ? word.replace(/\.js$/, '') : word)));
}

function delegatedRuns(program: string, args: string[], shell: Shell): TestRun[] | undefined {
  const names = args.filter((arg) => !arg.startsWith('-') && !arg.includes('='));
  const all = (tool: 'package' | 'make'): TestRun[] | undefined => {
    const runs = (names.length > 0 ? names : ['']).map((name) => shell.delegate(tool, name, [], shell.folder));
    return runs.includes(undefined) ? undefined : runs.flatMap((found) => found ?? []);
  };
  if (/^(make|\$\(MAKE\)|just)$/.test(program) && !args.includes('-C')) {
    return all('make')?.map((run) => ({
      ...run,
      canFail: run.canFail && !args.some((arg) => /^(-i|-n|--ignore-errors|--dry-run)$/.test(arg)),
    }));
  }
  if (/^(run-[sp]|npm-run-all)$/.test(program)) return all('package');
  if (!PACKAGE_MANAGERS.test(program) || args.some((arg) => /^(-r|-w|--(workspace|filter|prefix|recursive))/.test(arg)))
    return undefined;
  const name = names.find((word) => word !== 'run' && word !== 'run-script') ?? '';
  // npm hands on only what follows `--`.
  const last = args.indexOf(program === 'npm' ? '--' : name);
  const passed = last < 0 ? [] : args.slice(last + 1);
  return shell.delegate('package', name === 't' ? 'test' : name, passed, shell.folder);
}
