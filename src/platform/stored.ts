import { CountersignError, messageOf } from '../core/errors.js';
import { readTextIfPresent, writeAtomically } from './files.js';

/** A JSON file in the state folder. It carries its format's version, so that no release misreads another's. */
export function writeStored(file: string, version: number, value: object): void {
  writeAtomically(file, `${JSON.stringify({ version, ...value })}\n`);
}

export function readStored<T extends object>(file: string, version: number): T | undefined {
  const text = readTextIfPresent(file);
  if (text === undefined) return undefined;
  let stored: { version?: unknown };
  try {
    stored = JSON.parse(text) as { version?: unknown };
  } catch (error) {
    throw new CountersignError('state', `${file} is damaged (${messageOf(error)}). Move it away and try again.`);
  }
  const { version: found, ...value } = stored;
  if (found !== version) {
    throw new CountersignError('state', `${file} has format ${String(found)}, not ${version}. Upgrade Countersign.`);
  }
  return value as T;
}
