import { closeSync, fstatSync, fsyncSync, ftruncateSync, openSync, readSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { withLock } from '../platform/lock.js';
import { formatLine, origin, parseLine, type Position } from './chain.js';

const NEWLINE = 0x0a;

/** Adds one line to a chain. `fields` gets the line before it, whole. `durable` waits until it is on the disk. */
export function append(file: string, fields: (previous: Position) => object, durable: boolean = false): Position {
  return withLock(path.join(path.dirname(file), '.locks', path.basename(file)), () => {
    const descriptor = openSync(file, 'a+', 0o600);
    try {
      const previous = repairedHead(descriptor) ?? origin(file);
      const { line, position } = formatLine(previous, fields(previous));
      writeFileSync(descriptor, line);
      if (durable) fsyncSync(descriptor);
      return position;
    } finally {
      closeSync(descriptor);
    }
  });
}

/** The last whole line's position. A half-written line after it, from a kill or a full disk, is cut away. */
function repairedHead(descriptor: number): Position | undefined {
  const { size } = fstatSync(descriptor);
  for (let length = Math.min(size, 4096); ; length = Math.min(size, length * 8)) {
    const tail = Buffer.allocUnsafe(length);
    readSync(descriptor, tail, 0, length, size - length);
    const end = tail.lastIndexOf(NEWLINE);
    const start = end > 0 ? tail.lastIndexOf(NEWLINE, end - 1) + 1 : 0;
    if (start === 0 && length < size) continue;
    const unfinished = parseLine(tail.toString('utf8', end + 1));
    if (unfinished) {
      writeFileSync(descriptor, '\n');
      return unfinished;
    }
    if (end + 1 < length) ftruncateSync(descriptor, size - length + end + 1);
    if (end < 0) return undefined;
    const line = tail.toString('utf8', start, end);
    // A damaged line must not stop the agent's work. It stays in place for `log verify` to report.
    return parseLine(line) ?? { seq: 0, hash: sha256(line) };
  }
}
