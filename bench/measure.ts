import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../src/core/text.js';
import type { Bench } from './place.js';

/** A whole process to time. */
export interface Subject {
  words: string[];
  /** Standard input, for the run with this number. */
  input?: (run: number) => string;
  /** What standard output must match, and the exit status, so that a failure is never timed as a success. */
  prints?: RegExp;
  status?: number;
}

export interface Timing {
  /** Milliseconds. */
  median: number;
  p99: number;
  runs: number;
  peakMegabytes?: number;
}

const GNU_TIME = '/usr/bin/time';

/** Times the subjects in turn, `runs` times over, so that a busy moment on the machine slows them all alike. */
export function timeSideBySide<Name extends string>(
  bench: Bench,
  subjects: Record<Name, Subject>,
  runs: number,
): Record<Name, Timing> {
  const entries = Object.entries<Subject>(subjects);
  const peaks = entries.map(([name, subject]) => rehearse(bench, name, subject));
  const samples = timeInBash(bench, Object.values(subjects), runs);
  const timings = entries.map(([name], index) => [name, { ...summarise(samples[index] ?? []), ...peaks[index] }]);
  return Object.fromEntries(timings) as Record<Name, Timing>;
}

export function summarise(milliseconds: number[]): Timing {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  const quantile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? NaN;
  return { median: quantile(0.5), p99: quantile(0.99), runs: sorted.length };
}

/** Runs a subject once, untimed, and returns what it printed. */
export function runOnce({ project, env }: Bench, { words, input, prints, status = 0 }: Subject): string {
  const [program = '', ...args] = words;
  const ran = spawnSync(program, args, { cwd: project, env, input: input?.(0), encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (ran.status === status && (prints?.test(ran.stdout) ?? true)) return ran.stdout;
  throw new Error(`${words.join(' ')} ended with ${ran.status}:\n${ran.stdout.slice(0, 2000)}${ran.stderr}`);
}

/** The first run checks the output, fills the caches and gives the peak memory. */
function rehearse(bench: Bench, name: string, subject: Subject): Pick<Timing, 'peakMegabytes'> {
  const report = path.join(bench.temp, `${name}.memory`);
  const meter = process.platform === 'linux' && existsSync(GNU_TIME) ? [GNU_TIME, '-qf', '%M', '-o', report] : [];
  runOnce(bench, { ...subject, words: [...meter, ...subject.words] });
  return meter.length > 0 ? { peakMegabytes: Number(readFileSync(report, 'utf8')) / 1024 } : {};
}

/** Bash 5 holds the stopwatch, because starting a process from Node takes as long as a whole hook call. */
function timeInBash({ project, env, temp }: Bench, subjects: Subject[], runs: number): number[][] {
  const steps = Array.from({ length: runs }, (_, run) =>
    subjects.map(
      ({ words, input, status = 0 }) =>
        `input=${shellQuote(input?.(run + 1) ?? '')}; start=$EPOCHREALTIME\n` +
        `${words.map(shellQuote).join(' ')} <<<"$input" >/dev/null 2>&1\n` +
        `status=$? end=$EPOCHREALTIME; ((status == ${status})) || exit 1; echo $start $end`,
    ),
  );
  const script = path.join(temp, 'stopwatch.bash');
  writeFileSync(script, steps.flat().join('\n'));
  const lines = execFileSync('bash', [script], { cwd: project, env, encoding: 'utf8' }).trimEnd().split('\n');
  const times = lines.map((line) => line.split(' ').map(Number)).map(([start = 0, end = 0]) => (end - start) * 1000);
  return subjects.map((_, index) => times.filter((_time, step) => step % subjects.length === index));
}
