import path from 'node:path';
import { timeSideBySide, type Subject, type Timing } from '../measure.js';
import { countersign, onBench, program, SMALL_PROJECT, type Bench } from '../place.js';
import { writeLedgers, writeTrace, writeTranscripts } from '../records.js';
import { atMost, underMegabytes, type Base, type Result } from '../result.js';

export function auditTraces(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, (bench) => {
    const [small, large] = [writeTrace(bench, 100_000), writeTrace(bench, 1_000_000)];
    const [timing, floor] = besideParsing(bench, countersign('audit', small), [small]);
    const { million } = timeSideBySide(bench, { million: { words: countersign('audit', large) } }, 1);
    return [
      underMegabytes(atMost('`audit`, 100,000 events', timing, 4, floor), 200),
      // Ten times the events, with a margin for the collector.
      atMost('`audit`, 1,000,000 events', million, 12, ['100,000 events', timing]),
    ];
  });
}

export function readRecords(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, (bench) => {
    const ledgers = writeLedgers(bench, 100_000);
    const [alike, distinct] = [writeTranscripts(bench, 100_000, false), writeTranscripts(bench, 100_000, true)];
    const row = (name: string, args: string[], files: string[], remark: string = ''): Result => {
      const [timing, floor] = besideParsing(bench, countersign(...name.split(' '), ...args), files);
      return atMost(`\`${name}\`, 100,000 records${remark}`, timing, 6, floor);
    };
    return [
      row('log verify', [], ledgers),
      row('audit', [], ledgers),
      row('audit --host', ['claude-code', ...alike], alike, ', sessions alike'),
      row('audit --host', ['claude-code', ...distinct], distinct, ', no call repeats'),
      row('report', ['--output', path.join(bench.temp, 'report.html')], ledgers),
    ];
  });
}

function besideParsing(bench: Bench, words: Subject['words'], files: string[]): [Timing, Base] {
  const { ours, floor } = timeSideBySide(
    bench,
    { ours: { words }, floor: { words: program('parse-only', ...files) } },
    5,
  );
  return [ours, ['parsing only', floor]];
}
