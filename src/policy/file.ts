import { statSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../core/errors.js';
import { ifPresent, listFolder } from '../platform/files.js';
import { readInput } from '../platform/input.js';

export const MAX_POLICY_MEGABYTES = 1;

/** The text of a policy in its usual place. Undefined where there is none. */
export function readPolicyFile(file: string): string | undefined {
  const stats = ifPresent(() => statSync(file));
  if (!stats) return refuseMisnamed(file);
  // A cloned link to a terminal or a pipe would hold up every hook.
  if (!stats.isFile()) throw new CountersignError('bad-input', `${file} is not a plain file.`);
  return readInput(file, MAX_POLICY_MEGABYTES);
}

/** A name in another letter case works on macOS and Windows alone, and Notepad adds `.txt`. Neither may go unnoticed. */
export function refuseMisnamed(file: string): undefined {
  const { dir, base } = path.parse(file);
  const misnamed = listFolder(dir).find((name) => name !== base && name.toLowerCase().replace(/\.txt$/, '') === base);
  if (misnamed === undefined) return undefined;
  throw new CountersignError('bad-input', `${path.join(dir, misnamed)} is not read. Rename it to ${base}.`);
}
