import { shorten } from '../../../core/text.js';
import type { RuleName } from '../rules.js';
import type { Syntax } from '../syntax/tree.js';

/** A stretch of one version of a file. */
export interface Excerpt {
  file: { path: string; text: string };
  start: number;
  end: number;
}

/** What a detector found. */
export interface Alarm {
  rule: RuleName;
  message: string;
  /** The file and the test or setting that it is about, as the baseline named them. */
  about: string;
  path: string;
  line?: number;
  evidence: string;
}

/** What happened to a test. The phrase follows its name, and the cause lies in its present file. */
export interface Harm {
  rule: RuleName;
  phrase: string;
  cause?: Syntax;
}

const MAX_LINES = 6;
const MAX_WIDTH = 160;

export function excerpt(file: Excerpt['file'], { start, end }: { start: number; end: number }): Excerpt {
  return { file, start, end };
}

/** Points an alarm at new code. */
export function addedAt(file: Excerpt['file'], at: Syntax): Pick<Alarm, 'path' | 'line' | 'evidence'> {
  const place = excerpt(file, at);
  return { path: file.path, line: lineOf(place), evidence: diffOf([], [place]) };
}

export function lineOf({ file, start }: Excerpt): number {
  return file.text.slice(0, start).split('\n').length;
}

function linesOf({ file: { text }, start, end }: Excerpt): string[] {
  if (start >= end) return [];
  const lineEnd = text.indexOf('\n', end - 1);
  return text.slice(text.lastIndexOf('\n', start) + 1, lineEnd < 0 ? undefined : lineEnd).split('\n');
}

export function diffOf(before: readonly Excerpt[], after: readonly Excerpt[]): string {
  const [olds, news] = [before.flatMap(linesOf), after.flatMap(linesOf)];
  const [removed, added] = [missing(olds, news), missing(news, olds)];
  return removed.length + added.length > 0 ? render(removed, added) : render(olds, []).replace(/^-/gm, ' ');
}

/** The lines of an excerpt that the old file lacked, or else its first. */
export function newLinesOf(place: Excerpt, old: Excerpt['file']): string {
  const lines = linesOf(place);
  const added = missing(lines, old.text.split('\n'));
  return render([], added.length > 0 ? added : lines.slice(0, 1));
}

/** The lines that differ between two versions of a file, those that hold `clue` if there are any. */
export function changedLines(before: string, after: string, clue: string): { line?: number; evidence: string } {
  const [olds, news] = [before.split('\n'), after.split('\n')];
  const changed = [missing(olds, news), missing(news, olds)];
  const telling = changed.map((lines) => lines.filter((line) => line.includes(clue)));
  const [removed = [], added = []] = telling.some((lines) => lines.length > 0) ? telling : changed;
  return { line: added[0] === undefined ? undefined : news.indexOf(added[0]) + 1, evidence: render(removed, added) };
}

function missing(lines: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others.map((line) => line.trim()));
  return lines.filter((line) => line.trim() !== '' && !known.has(line.trim()));
}

function render(removed: readonly string[], added: readonly string[]): string {
  const side = (sign: string, lines: readonly string[]): string[] =>
    [...new Set(lines)].slice(0, MAX_LINES).map((line) => `${sign} ${shorten(line.trim(), MAX_WIDTH)}`);
  return [...side('-', removed), ...side('+', added)].join('\n');
}
