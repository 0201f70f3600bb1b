import path from 'node:path';
import type { Bench } from '../bench.js';
import type { Check } from '../checks/index.js';
import { wordsOf } from '../checks/words.js';
import { roleOf } from '../tamper/paths.js';

/** What fails while the bug is there, and passes once it is fixed. */
export interface Reproduction {
  checks: Check[];
  /** The files that make it up. They go with it to the baseline. */
  files: string[];
  /** The command is the agent's own text. */
  fromAgent: boolean;
}

/** The changed tests, the policy's command and the message's `Repro:` line, in order of preference. */
export function reproductionsOf(line: string | undefined, bench: Bench): Reproduction[] {
  const configured = bench.policy.repro.command;
  return [
    ofTests(bench.changedTests(), bench),
    configured === undefined ? undefined : ofCommand(configured, '[repro].command', bench),
    line === undefined ? undefined : ofLine(line, bench),
  ].filter((each) => each !== undefined);
}

export function ofTests(files: string[], bench: Bench): Reproduction | undefined {
  if (files.length === 0) return undefined;
  const { selecting, whole, unselected } = bench.narrowed(files);
  const checks = unselected.length > 0 ? [...selecting, ...whole] : selecting;
  return checks.length === 0 ? undefined : { checks, files, fromAgent: false };
}

/** Where the line only starts the project's tests, the project's own command stands in for it. */
function ofLine(line: string, bench: Bench): Reproduction {
  const tests = filesNamedIn(line, bench).filter((file) => roleOf(file) === 'test');
  const start = wordsOf(line).filter((word) => word !== '--' && word !== 'npx' && !tests.includes(asPath(word)));
  const startsWithThat = (command: string | undefined): boolean =>
    start.length > 1 ? `${command} `.startsWith(`${start.join(' ')} `) : command === start[0];
  const own = bench
    .checks('tests', { changedPaths: tests })
    .filter(({ command, script }) => [command, script].some(startsWithThat));
  const asked = { ...ofCommand(line, 'the Repro line', bench), fromAgent: true };
  if (own.length === 0) return asked;
  return ofTests(tests, bench) ?? { checks: own, files: [], fromAgent: false };
}

function ofCommand(command: string, source: string, bench: Bench): Reproduction {
  // A reproduction need not be a test run, so it is judged by its exit code alone, as a build is.
  const check: Check = { kind: 'build', command, folder: '.', runner: 'shell', source };
  const added = bench.work?.changes.files.filter(({ status }) => status === 'added').map((file) => file.path) ?? [];
  return {
    checks: [check],
    files: filesNamedIn(command, bench).filter((file) => added.includes(file)),
    fromAgent: false,
  };
}

function filesNamedIn(command: string, bench: Bench): string[] {
  const words = new Set(wordsOf(command).map(asPath));
  return bench.files.paths().filter((file) => words.has(file));
}

function asPath(word: string): string {
  return path.posix.normalize(word.replace(/^(["'])(.*)\1$/, '$2'));
}
