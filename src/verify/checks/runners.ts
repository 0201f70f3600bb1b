import type { Ecosystem, Runner } from './ecosystem.js';
import { ECOSYSTEMS } from './ecosystems/index.js';
import { hidesExitCode, withoutQuoted, wordsOf } from './words.js';

export interface Invocation {
  ecosystem: Ecosystem;
  runner: Runner;
  /** The line up to the runner's arguments. */
  start: string;
  args: string[];
}

/** The test runner that a line ends with, if it is the only one and its exit code is the line's. */
export function invocationIn(line: string): Invocation | undefined {
  const bare = withoutQuoted(line);
  if (hidesExitCode(line) || /[<>`()#]/.test(bare)) return undefined;
  const [only, ...others] = ECOSYSTEMS.flatMap((ecosystem) =>
    (ecosystem.runners ?? []).flatMap((runner) => endsOf(runner, bare).map((end) => ({ ecosystem, runner, end }))),
  );
  if (!only || others.length > 0 || bare.includes('&&', only.end) || RUNS_OTHER_SCRIPTS.test(bare)) return undefined;
  const { ecosystem, runner, end } = only;
  return { ecosystem, runner, start: line.slice(0, end), args: wordsOf(line.slice(end)) };
}

/** Where the words that start the runner end, each time that they stand alone in the line. */
function endsOf({ invocation }: Runner, line: string): number[] {
  const standingAlone = new RegExp(String.raw`(?<=^|[\s/\\])(?:${invocation.source})(?=\s|$)`, 'g');
  return [...line.matchAll(standingAlone)].map(({ 0: words, index }) => index + words.length);
}

/** These may start runners of their own, or the same one many times. */
const RUNS_OTHER_SCRIPTS =
  /\b(npm|pnpm|yarn|bun)( run)? test:|\b(turbo|lerna|nx|docker|xargs|make)\b|\b(pnpm|yarn) (-r|workspaces)/;
