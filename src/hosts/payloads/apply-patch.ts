import type { Operation } from '../../core/action.js';
import { CountersignError } from '../../core/errors.js';

/** Hosts accept a header that is indented, so this does too. */
const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;

/** What a patch in OpenAI's `apply_patch` format would do. A move keeps the content, so it counts as a write to both paths. */
export function patchOperations(patch: string): Operation[] {
  const files: { verb: string; path: string; added: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = HEADER.exec(line) ?? [];
    if (verb && path?.trim()) files.push({ verb, path: path.trim(), added: [] });
    else if (line.startsWith('+')) files.at(-1)?.added.push(line.slice(1));
  }
  if (files.length === 0)
    throw new CountersignError(
      'bad-input',
      'The patch names no file. It needs a line such as "*** Update File: PATH".',
    );
  return files.map(({ verb, path, added }) =>
    verb === 'Delete File'
      ? { kind: 'delete', path }
      : { kind: 'write', path, content: added.map((line) => `${line}\n`).join('') },
  );
}
