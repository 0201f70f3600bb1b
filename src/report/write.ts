import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, fileFault } from '../core/errors.js';
import { ifPresent, readText } from '../platform/files.js';

/** How a JSON or SARIF report of ours names its producer. */
const OUR_REPORT = /"(?:driver|producer)": \{\s+"name": "countersign"/;

/** Writes a JSON or SARIF report. It replaces an earlier report or an empty file, and nothing else. */
export function writeReport(file: string, report: object): void {
  if (holdsSomething(file) && !OUR_REPORT.test(readText(file))) {
    throw new CountersignError('refused', `${file} is not an earlier report, so it was left alone. Name another file.`);
  }
  write(file, `${JSON.stringify(report, null, 2)}\n`);
}

/** For output that does not name its producer, and so can never be told from a file of the user's. */
export function writeNewFile(file: string, text: string): void {
  if (holdsSomething(file))
    throw new CountersignError('refused', `${file} already exists, so it was left alone. Name another file.`);
  write(file, text);
}

function holdsSomething(file: string): boolean {
  const existing = ifPresent(() => statSync(file));
  return existing?.isFile() === true && existing.size > 0;
}

function write(file: string, text: string): void {
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new CountersignError('bad-input', `Cannot write ${file}: ${fileFault(error)}.`);
  }
}
