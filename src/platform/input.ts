import { isUtf8 } from 'node:buffer';
import { closeSync, openSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CountersignError, fileFault } from '../core/errors.js';
import { readUpTo } from './descriptors.js';

const MEGABYTE = 2 ** 20;

/** Text as a person saved it, by the Encoding Standard's "decode". Use `decode` to read a file as another program does. */
export function decodeSaved(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** For a file in which every character counts: a path in the wrong encoding would match nothing, and in silence. */
export function decodeExactly(bytes: Uint8Array, source: string): string {
  const text = decodeSaved(bytes);
  const fault = text.search(isUtf8(bytes) ? /\0/ : /[\0\ufffd]/);
  if (fault < 0) return text;
  const line = text.slice(0, fault).split('\n').length;
  throw new CountersignError('bad-input', `${source}, line ${line}: not UTF-8 text. Save it in that encoding.`);
}

/** A file that a person supplies. It may be a pipe, whose size shows only while it is read. */
export function readInput(file: string, maxMegabytes: number): string {
  const bytes = readStart(file, maxMegabytes * MEGABYTE);
  checkInputSize(file, bytes.length, maxMegabytes);
  return decodeExactly(bytes, file);
}

function readStart(file: string, limit: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    return readUpTo(descriptor, limit);
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function checkInputSize(source: string, bytes: number, maxMegabytes: number): void {
  if (bytes > maxMegabytes * MEGABYTE)
    throw new CountersignError('too-large', `${source} is larger than the limit of ${maxMegabytes} MB.`);
}

export function unreadable(file: string, error: unknown): CountersignError {
  return new CountersignError('bad-input', `Cannot read ${file}: ${fileFault(error)}.`);
}
