/*
 * Taking the hooks out of a file does not always give back its bytes: nothing there shows whether an empty `"hooks": {}`
 * or a byte-order mark was the person's. So `init` notes the difference. It keeps no copy, since settings hold tokens.
 */
import { rmSync } from 'node:fs';
import path from 'node:path';
import { diffChars } from 'diff';
import { digest } from '../../core/digest.js';
import { stateFolder } from '../../platform/state.js';
import { readStored, writeStored } from '../../platform/stored.js';
import type { FileEdit } from './file-edit.js';

type Step = { keep: number } | { drop: number } | { insert: string };

const VERSION = 1;
const MAX_CHANGED_CHARACTERS = 1000;

/** Notes the way from what `removal` would leave to the file as it was before the install. */
export function noteOriginal(removal: FileEdit, original: string | undefined): void {
  const changes =
    original === undefined || original === removal.after
      ? undefined
      : diffChars(removal.after ?? '', original, { maxEditLength: MAX_CHANGED_CHARACTERS });
  if (!changes) return rmSync(noteFile(removal), { force: true });
  const steps = changes.map(({ added, removed, value }): Step => {
    if (added) return { insert: value };
    return removed ? { drop: value.length } : { keep: value.length };
  });
  writeStored(noteFile(removal), VERSION, { steps });
}

/** The removal, ending in the original bytes unless the person has changed the file since. */
export function backToOriginal(removal: FileEdit): FileEdit {
  const note = readStored<{ steps: Step[] }>(noteFile(removal), VERSION);
  if (!note) return removal;
  let rest = removal.after ?? '';
  let original = '';
  for (const step of note.steps) {
    if ('insert' in step) original += step.insert;
    else if ('drop' in step) rest = rest.slice(step.drop);
    else [original, rest] = [original + rest.slice(0, step.keep), rest.slice(step.keep)];
  }
  return { ...removal, after: original };
}

/** Named for the text too, so that a note applies to no other. */
function noteFile({ file, after }: FileEdit): string {
  return path.join(stateFolder(), 'originals', `${digest([file, after ?? null]).slice(-32)}.json`);
}
