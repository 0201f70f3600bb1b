import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CountersignError, messageOf } from '../core/errors.js';
import { ifPresent, readText } from '../platform/files.js';

/** How a JSON or SARIF report of ours names its producer. */
const OUR_REPORT = /"(?:driver|producer)": \{\s+"name": "countersign"/;

/** Writes a JSON or SARIF report. It replaces an earlier report or an empty file, and nothing else. */
export function writeReport(file: string, report: object): void {
  const existing = ifPresent(() => statSync(file));
  if (existing?.isFile() && existing.size > 0 && !OUR_REPORT.test(readText(file))) {
    throw new CountersignError('refused', `${file} is not an earlier report, so it was left alone. Name another file.`);
  }
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${JSON.stringify(report, null, 2)}\n`);
  } catch (error) {
    throw new CountersignError('bad-input', `Cannot write the report to ${file}: ${messageOf(error)}.`);
  }
}
