import { printable, shorten } from '../../core/text.js';
import type { Outcome } from './check.js';

const LIMIT = 3000;
const CLOSING = 700;
const LINE_LIMIT = 300;

/** Lines that only bury a failure. */
const NOISE = [
  /^\s*(at .*)?\(?(node:|file:.*node_modules\/|\S*node_modules\/)\S+:\d+/, // frames outside the project
  /^\s*(async )?\S+( \S+)? \(node:\S+\)$/,
  /^\s*at (org\.(junit|apache\.maven|gradle)|java\.base|jdk\.internal|com\.sun|worker\.org)\b/,
  /^\s*(ok \d+ |# Subtest: |[✔✓] |\(pass\) |=== (RUN|PAUSE|CONT|NAME) |--- PASS: |test .* \.\.\. ok$)/, // tests that passed
  /::\S.* (PASSED|SKIPPED|XFAIL)\b.*\[ *\d+%\]$|^\S+ \(\S+\) \.\.\. (ok$|skipped)/, // the same, from verbose pytest and unittest
  /^npm warn /i,
  /^\s*(---|\.\.\.|(duration_ms|failureType|type): .*|\[INFO\][ -]*)$/,
  /^\[ERROR\] *($|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|Please refer to)/,
];

/** Where the report of a failure starts. */
const FAILURE_START = [
  /^\s*(not ok \d|[✖✘●] |\d+ failing$|FAIL\b|--- FAIL|\(fail\) )/,
  /^(=+ (FAILURES|ERRORS) =|[Ff]ailures:$|(ERROR|panic): |\[ERROR\] |Traceback )/,
  /^\s*(\d+\) )?(Failure|Error):$|\bFAILED$|⎯ Failed /,
  /(^|: | - )error\b[^:]{0,12}:|^\w*Error\b|^\S+\.go:\d+:/,
];
const LINES_BEFORE = 4;

/** The first failures and the closing summary. `details` are failures that the runner wrote to a file instead. */
export function excerptOf(output: string, outcome: Outcome, details: string = ''): string {
  const all = `${details}\n${output}`.split('\n').filter((line) => line.trim() !== '');
  const lines = outcome === 'failed' ? all.filter((line) => !NOISE.some((noise) => noise.test(line))) : all;
  if (outcome !== 'failed') return lastLines(lines, outcome === 'passed' ? CLOSING : LIMIT).join('\n');

  const closing = lastLines(lines, CLOSING);
  const before = lines.slice(0, lines.length - closing.length);
  const room = LIMIT - closing.join('\n').length - '…\n…\n\n'.length;
  const latest = before.length - lastLines(before, room).length;
  const firstFailure = details ? 0 : before.findIndex((line) => FAILURE_START.some((start) => start.test(line)));
  const from = firstFailure === -1 ? latest : Math.min(latest, Math.max(0, firstFailure - LINES_BEFORE));
  const opening = firstLines(before.slice(from), room);
  const gap = (skipped: number): string[] => (skipped > 0 ? ['…'] : []);
  return [...gap(from), ...opening, ...gap(before.length - from - opening.length), ...closing].join('\n');
}

function firstLines(lines: readonly string[], room: number): string[] {
  const kept: string[] = [];
  for (const line of lines) {
    const shown = shorten(printable(line.trimEnd()), LINE_LIMIT);
    room -= shown.length + 1;
    if (room < 0) break;
    kept.push(shown);
  }
  return kept;
}

function lastLines(lines: readonly string[], room: number): string[] {
  return firstLines(lines.toReversed(), room).reverse();
}
