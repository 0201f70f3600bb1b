import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { parseObject } from '../../core/json.js';
import { ifPresent } from '../../platform/files.js';

/** A hook looks only for what has just happened, so the end of a log is enough. */
const TAIL_BYTES = 4 * 2 ** 20;
const FIRST_WINDOW_BYTES = 2 ** 16;
const MAX_SEARCHED_BYTES = 2 ** 28;
const NEWLINE = 0x0a;

/** The latest rows of a log whose lines hold one of `words`, oldest first. None if there is no such file. */
export function recentRows<Row>(file: string, words: readonly string[]): Row[] {
  return readTail(file, TAIL_BYTES)
    .toString()
    .split('\n')
    .filter((line) => words.some((word) => line.includes(word)))
    .flatMap((line) => parseObject<Row>(line) ?? []);
}

/** The last row that holds `text` and passes `test`, looked for in ever more of the file's end. */
export function lastRow<Row>(
  file: string,
  text: string,
  test: (row: Row) => boolean,
  maxBytes: number = MAX_SEARCHED_BYTES,
): Row | undefined {
  for (let window = FIRST_WINDOW_BYTES; ; window *= 16) {
    const tail = readTail(file, Math.min(window, maxBytes));
    const row = lastRowIn(tail, text, test);
    if (row || tail.length < window) return row;
  }
}

function lastRowIn<Row>(bytes: Buffer, text: string, test: (row: Row) => boolean): Row | undefined {
  for (let found = bytes.lastIndexOf(text); found >= 0;) {
    const start = bytes.lastIndexOf(NEWLINE, found) + 1;
    const end = bytes.indexOf(NEWLINE, found);
    const row = parseObject<Row>(bytes.toString('utf8', start, end < 0 ? undefined : end));
    if (row && test(row)) return row;
    found = start === 0 ? -1 : bytes.lastIndexOf(text, start - 1);
  }
  return undefined;
}

function readTail(file: string, maxBytes: number): Buffer {
  const descriptor = ifPresent(() => openSync(file, 'r'));
  if (descriptor === undefined) return Buffer.alloc(0);
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, maxBytes));
    return tail.subarray(0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}
