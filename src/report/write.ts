import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, fileFault } from '../core/errors.js';
import { ifPresent } from '../platform/files.js';
import { jsonPieces } from './json-pieces.js';

/** How a JSON or SARIF report of ours names its producer. */
const OUR_PRODUCER = /^"(?:driver|producer)": \{\s+"name": "countersign"/;

/** Writes a JSON or SARIF report. It replaces an earlier report or an empty file, and nothing else. */
export function writeReport(file: string, report: object): void {
  if (holdsSomething(file) && !isOurReport(readFileSync(file))) {
    throw new CountersignError('refused', `${file} is not an earlier report, so it was left alone. Name another file.`);
  }
  write(file, jsonPieces(report));
}

/** For output that does not name its producer, and so can never be told from a file of the user's. */
export function writeNewFile(file: string, text: string): void {
  if (holdsSomething(file))
    throw new CountersignError('refused', `${file} already exists, so it was left alone. Name another file.`);
  write(file, [text]);
}

function holdsSomething(file: string): boolean {
  const existing = ifPresent(() => statSync(file));
  return existing?.isFile() === true && existing.size > 0;
}

/** Notes that quote a report are not one. It looks at bytes, as a report may be larger than the longest string. */
function isOurReport(bytes: Buffer): boolean {
  const textAt = (start: number): string => bytes.toString('utf8', Math.max(0, start), start + 100).trim();
  const isOneObject = textAt(0).startsWith('{') && textAt(bytes.length - 100).endsWith('}');
  return isOneObject && ['"driver":', '"producer":'].some((key) => OUR_PRODUCER.test(textAt(bytes.indexOf(key))));
}

function write(file: string, pieces: Iterable<string>): void {
  let descriptor: number | undefined;
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    descriptor = openSync(file, 'w');
    for (const piece of pieces) writeFileSync(descriptor, piece);
  } catch (error) {
    throw new CountersignError('bad-input', `Cannot write ${file}: ${fileFault(error)}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
