import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { CountersignError, fileFault } from '../core/errors.js';

const CHUNK_BYTES = 2 ** 16;

/** Windows PowerShell and Notepad can save text as UTF-16, and then start it with a byte-order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** Text as a person saved it, without its byte-order mark. Use `decode` for another program's file, to read it as that does. */
export function decodeSaved(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** For a file in which every character counts: a path in the wrong encoding would match nothing, and in silence. */
export function decodeExactly(bytes: Uint8Array, source: string): string {
  const text = decodeSaved(bytes);
  const isMisread = encodingOf(bytes) === 'utf-8' && !isUtf8(bytes);
  const fault = text.indexOf(isMisread ? '\ufffd' : '\0');
  if (fault < 0) return text;
  const line = text.slice(0, fault).split('\n').length;
  throw new CountersignError('bad-input', `${source}, line ${line}: not UTF-8 text. Save it in that encoding.`);
}

/** A file that a person supplies. It may be a pipe, whose size shows only while it is read. */
export function readInput(file: string, maxMegabytes: number): string {
  const chunks: Buffer[] = [];
  let size = 0;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    while (size <= maxMegabytes * 2 ** 20) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
      size += length;
    }
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  checkInputSize(file, size, maxMegabytes);
  return decodeExactly(Buffer.concat(chunks), file);
}

export function checkInputSize(source: string, bytes: number, maxMegabytes: number): void {
  if (bytes > maxMegabytes * 2 ** 20)
    throw new CountersignError('too-large', `${source} is larger than the limit of ${maxMegabytes} MB.`);
}

export function unreadable(file: string, error: unknown): CountersignError {
  return new CountersignError('bad-input', `Cannot read ${file}: ${fileFault(error)}.`);
}
