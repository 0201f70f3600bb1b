import { randomUUID } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { attempt, systemCode } from '../core/errors.js';
import { parseObject } from '../core/json.js';

/** UTF-8 to text, without a byte-order mark. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function readText(file: string): string {
  return decode(readFileSync(file));
}

/** The result of `read`, or undefined where its path does not exist. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readTextIfPresent(file: string): string | undefined {
  return ifPresent(() => readText(file));
}

/** Another program's JSON file. That program ignores one that it cannot read, and so does this. */
export function readObject<Shape>(file: string): Shape | undefined {
  return attempt(() => parseObject<Shape>(readText(file)));
}

export function listFolder(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

/** Milliseconds since the file was touched: negative if the clock was set back, and huge if there is no such file. */
export function ageOf(file: string): number {
  return Date.now() - (ifPresent(() => statSync(file).mtimeMs) ?? 0);
}

export function makePrivateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Readers see the old content or the new, never a part. The file is private unless `mode` says otherwise. */
export function writeAtomically(file: string, content: string | Uint8Array, mode: number = 0o600): void {
  makePrivateFolder(path.dirname(file));
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Whether `file` is `folder` or lies under it. Both are absolute and normalised. */
export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

/** Where a file is, or would be, once links are followed. */
export function realLocation(file: string): string {
  const parent = path.dirname(file);
  if (parent === file) return file;
  return ifPresent(() => realpathSync.native(file)) ?? path.join(realLocation(parent), path.basename(file));
}

/** One line at a time, so that a file longer than the longest string can be read. Numbers count from 1. */
export function* linesOf(bytes: Buffer): Generator<{ number: number; text: string; ended: boolean }> {
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline < 0 ? bytes.length : newline;
    yield { number, text: bytes.toString('utf8', start, end), ended: newline >= 0 };
    start = end + 1;
  }
}
