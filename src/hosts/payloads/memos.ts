import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../core/digest.js';
import { systemCode } from '../../core/errors.js';
import { makePrivateFolder, readTextIfPresent, writeAtomically } from '../../platform/files.js';
import { stateFolder } from '../../platform/state.js';
import { removeStaleFiles } from './stale-files.js';

/** Short-lived text that one hook call leaves for another, where a host's payloads do not link the two. */
export interface Memo {
  read(): string | undefined;
  /** Stores the text unless there already is one, and says whether it did. */
  keep(text: string): boolean;
  replace(text: string): void;
  remove(): void;
}

const KEPT_MS = 24 * 3600 * 1000;

function folder(): string {
  return path.join(stateFolder(), 'memos/v1');
}

export function memo(...key: unknown[]): Memo {
  const file = path.join(folder(), sha256(JSON.stringify(key)).slice(0, 32));
  return {
    // Empty while another call is between creating and writing it.
    read: () => readTextIfPresent(file) || undefined,
    keep(text) {
      makePrivateFolder(folder());
      try {
        writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
        return true;
      } catch (error) {
        if (systemCode(error) === 'EEXIST') return false;
        throw error;
      }
    },
    replace: (text) => writeAtomically(file, text),
    remove: () => rmSync(file, { force: true }),
  };
}

export function sweepMemos(): void {
  removeStaleFiles(folder(), KEPT_MS);
}
