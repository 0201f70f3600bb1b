import type { Timing } from './measure.js';

/** One line of the table. */
export interface Result {
  path: string;
  timing: Timing;
  beside?: string;
  target?: { text: string; holds: boolean };
}

/** What a path is compared with. */
export type Base = readonly [name: string, timing: Timing];

export function atMost(path: string, timing: Timing, times: number, base: Base): Result {
  const ratio = timing.median / base[1].median;
  const target = { text: `at most ${times}×`, holds: ratio <= times };
  return { path, timing, beside: `${ratio.toFixed(2)}× ${describe(base)}`, target };
}

export function fasterThan(path: string, timing: Timing, times: number, base: Base): Result {
  const ratio = base[1].median / timing.median;
  const target = { text: `${times}× faster`, holds: ratio >= times };
  return { path, timing, beside: `${ratio.toFixed(1)}× faster than ${describe(base)}`, target };
}

export function within(path: string, timing: Timing, limit: { text: string; ms: number }, base: Base): Result {
  const target = { text: `${limit.text}: ${duration(limit.ms)}`, holds: timing.median <= limit.ms };
  return { path, timing, beside: describe(base), target };
}

export function underMegabytes(result: Result, limit: number): Result {
  const { target, timing } = result;
  const holds = (target?.holds ?? true) && (timing.peakMegabytes ?? Infinity) < limit;
  return { ...result, target: { text: [target?.text, `under ${limit} MB`].filter(Boolean).join(', '), holds } };
}

export const HEADING: string = [
  ['Path', 'Median', 'p99', 'Runs', 'Peak', 'Beside', 'Target', 'Holds'],
  Array<string>(8).fill('---'),
]
  .map(tableRow)
  .join('\n');

export function render({ path, timing, beside = '', target }: Result): string {
  const { median, p99, runs, peakMegabytes } = timing;
  const peak = peakMegabytes === undefined ? '' : `${Math.round(peakMegabytes)} MB`;
  const holds = target ? (target.holds ? 'yes' : '**no**') : '';
  return tableRow([path, duration(median), duration(p99), String(runs), peak, beside, target?.text ?? '', holds]);
}

function tableRow(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function describe([name, { median }]: Base): string {
  return `${name} (${duration(median)})`;
}

function duration(ms: number): string {
  return ms >= 999.5 ? `${(ms / 1000).toPrecision(3)} s` : `${ms.toPrecision(ms < 10 ? 2 : 3)} ms`;
}
