import { lstatSync, type Stats } from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../../platform/files.js';

/** A path with one character for each byte, so that a name that is not UTF-8 survives. */
export type RawPath = string;

export function rawPath(file: string): RawPath {
  return Buffer.from(file).toString('latin1');
}

/** The form that system calls take. */
export function bytesOf(file: RawPath): Buffer {
  return Buffer.from(file, 'latin1');
}

export function shownPath(file: RawPath): string {
  return bytesOf(file).toString();
}

/** What is at `file` itself, without following a link there. */
export function statusOf(file: RawPath): Stats | undefined {
  return ifPresent(() => lstatSync(bytesOf(file)));
}

export function hasPart(file: RawPath, name: string): boolean {
  return file.split(path.sep).includes(name);
}
