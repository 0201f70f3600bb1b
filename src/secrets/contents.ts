import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../core/errors.js';
import { ifPresent } from '../platform/files.js';
import type { Git } from '../platform/git.js';
import { decodeSaved } from '../platform/input.js';
import type { Change } from './changes.js';

/** `text` is absent for a binary file, and `unread` says why a file was not opened. */
export interface Content {
  size: number;
  text?: string;
  unread?: string;
}

type Version = Pick<Change, 'file' | 'blob'>;

export const MEGABYTE: number = 2 ** 20;
const MAX_READ_MEGABYTES = 100;
const TOO_LARGE = `it is larger than ${MAX_READ_MEGABYTES} MB`;
const BATCH_BYTES = 32 * MEGABYTE;
/** As in git, a NUL this early makes a file binary. */
const BINARY_PROBE_BYTES = 8000;

/** Reads each version, holding only a batch in memory. Links, folders and deleted files have nothing to read. */
export function* contentsOf<V extends Version>(git: Git, versions: readonly V[]): Generator<[V, Content]> {
  for (const version of versions.filter(({ blob }) => blob === undefined)) {
    const content = fileContent(path.join(git.folder, version.file));
    if (content) yield [version, content];
  }
  const stored = versions.filter(({ blob }) => blob !== undefined);
  const sizes = stored.length > 0 ? catFile(git, '--batch-check=%(objectsize)', stored).toString().split('\n') : [];
  let batch: V[] = [];
  let batchBytes = 0;
  for (const [index, version] of stored.entries()) {
    const size = Number(sizes[index]);
    if (Number.isNaN(size)) yield [version, { size: 0, unread: 'this clone does not have its content' }];
    else if (size > MAX_READ_MEGABYTES * MEGABYTE) yield [version, { size, unread: TOO_LARGE }];
    else {
      batch.push(version);
      batchBytes += size;
    }
    if (batchBytes >= BATCH_BYTES || (index === stored.length - 1 && batch.length > 0)) {
      yield* blobContents(git, batch);
      batch = [];
      batchBytes = 0;
    }
  }
}

function fileContent(file: string): Content | undefined {
  try {
    const stats = ifPresent(() => lstatSync(file));
    if (!stats?.isFile()) return undefined;
    if (stats.size > MAX_READ_MEGABYTES * MEGABYTE) return { size: stats.size, unread: TOO_LARGE };
    return toContent(readFileSync(file));
  } catch (error) {
    return { size: 0, unread: messageOf(error) };
  }
}

function* blobContents<V extends Version>(git: Git, batch: readonly V[]): Generator<[V, Content]> {
  const output = catFile(git, '--batch=%(objectsize)', batch);
  let offset = 0;
  for (const version of batch) {
    const start = output.indexOf('\n', offset) + 1;
    const end = start + Number(output.toString('latin1', offset, start));
    yield [version, toContent(output.subarray(start, end))];
    offset = end + 1;
  }
}

function catFile(git: Git, format: string, versions: readonly Version[]): Buffer {
  return git.bytes(['cat-file', format], { input: versions.map(({ blob }) => `${blob}\n`).join('') });
}

function toContent(bytes: Buffer): Content {
  const size = bytes.length;
  const start = bytes.subarray(0, BINARY_PROBE_BYTES);
  // UTF-16 has zero bytes too, but no NUL once it is decoded.
  const isBinary = start.includes(0) && decodeSaved(start).includes('\0');
  return isBinary ? { size } : { size, text: decodeSaved(bytes) };
}
