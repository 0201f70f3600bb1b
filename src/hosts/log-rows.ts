import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { ifPresent } from '../platform/files.js';

/** A hook looks only for what has just happened, so the end of a log is enough. */
const TAIL_BYTES = 4 * 2 ** 20;

/** One line of a host's log, unless it is not a JSON object. Its fields are not checked. */
export function parseLogRow<Row>(line: string): Row | undefined {
  try {
    const row: unknown = JSON.parse(line.trimStart());
    return typeof row === 'object' && row !== null ? (row as Row) : undefined;
  } catch {
    return undefined;
  }
}

/** The latest rows of a log whose lines hold one of `words`, oldest first. None if there is no such file. */
export function recentRows<Row>(file: string, words: readonly string[]): Row[] {
  return readTail(file)
    .split('\n')
    .filter((line) => words.some((word) => line.includes(word)))
    .flatMap((line) => parseLogRow<Row>(line) ?? []);
}

function readTail(file: string): string {
  const descriptor = ifPresent(() => openSync(file, 'r'));
  if (descriptor === undefined) return '';
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return tail.toString('utf8', 0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}
