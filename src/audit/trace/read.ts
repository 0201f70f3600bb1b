import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { sha256 } from '../../core/digest.js';
import { CountersignError, isCountersignError } from '../../core/errors.js';
import { unreadable } from '../../platform/input.js';
import type { Session } from '../events.js';
import { TraceParser } from './parser.js';

const MAX_GIGABYTES = 1;
const CHUNK_BYTES = 2 ** 16;

/** Streams a trace from a file, or from standard input for `-`. */
export async function readTrace(source: string): Promise<Session> {
  const file = source === '-' ? 'stdin' : source;
  const parser = new TraceParser(file);
  const hash = createHash('sha256');
  let size = 0;
  try {
    if (source !== '-') checkSize(file, statSync(file).size);
    const chunks: AsyncIterable<Buffer> | Iterable<Buffer> = source === '-' ? process.stdin : chunksOf(file);
    for await (const chunk of chunks) {
      checkSize(file, (size += chunk.length));
      hash.update(chunk);
      parser.addBytes(chunk);
    }
  } catch (error) {
    throw isCountersignError(error) ? error : unreadable(file, error);
  }
  return { ...parser.finish(), source: { file, sha256: hash.digest('hex') } };
}

/** Not a stream, which waits for another thread before each chunk. */
function* chunksOf(file: string): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

function checkSize(file: string, bytes: number): void {
  if (bytes > MAX_GIGABYTES * 2 ** 30)
    throw new CountersignError('too-large', `${file} is past the limit of ${MAX_GIGABYTES} GB.`);
}

/** A trace that is already in memory. `file` names it in findings and errors. */
export function parseTrace(text: string, file: string): Session {
  const parser = new TraceParser(file);
  parser.addBytes(Buffer.from(text));
  return { ...parser.finish(), source: { file, sha256: sha256(text) } };
}
