import { runOnce, summarise, type Timing } from '../measure.js';
import { onBench, PEERS, program, SMALL_PROJECT, type Bench } from '../place.js';
import { fasterThan, type Result } from '../result.js';

export function guardLibrary(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, (bench) => {
    const [ours, theirs] = [timesFrom(bench, 'judge', '2000'), timesFrom(bench, 'judge', '100', PEERS)];
    return [fasterThan('`guard` as a library call', ours, 25, ["cc-safety-net's `checkCommand`", theirs])];
  });
}

export function effectCommit(): Promise<Result[]> {
  const url = process.env.BENCH_POSTGRES_URL;
  if (!url) console.error('Set BENCH_POSTGRES_URL to a throwaway database to time commits on PostgreSQL too.');
  return onBench(SMALL_PROJECT, (bench) => [
    { path: "An effect's commit, grants in files", timing: timesFrom(bench, 'commit') },
    ...(url ? [{ path: "An effect's commit, grants in PostgreSQL", timing: timesFrom(bench, 'commit', url) }] : []),
  ]);
}

function timesFrom(bench: Bench, name: string, ...args: string[]): Timing {
  return summarise(JSON.parse(runOnce(bench, { words: program(name, ...args) })) as number[]);
}
