import { randomUUID } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { ifPresent } from '../platform/files.js';
import { stateFolder } from '../platform/state.js';
import { readStored, writeStored } from '../platform/stored.js';
import type { Grant, GrantStore } from './grants.js';

const VERSION = 1;

/** One file a grant. Taking it is a rename, which only one process can win. */
export function fileGrantStore(folder: string = path.join(stateFolder(), 'grants')): GrantStore {
  const fileOf = (digest: string): string => path.join(folder, `${sha256(digest)}.json`);
  return {
    put: async (grant) => writeStored(fileOf(grant.digest), VERSION, grant),
    peek: async (digest) => readStored<Grant>(fileOf(digest), VERSION),
    async take(digest) {
      const taken = path.join(folder, `${randomUUID()}.taken`);
      ifPresent(() => renameSync(fileOf(digest), taken));
      const grant = readStored<Grant>(taken, VERSION);
      rmSync(taken, { force: true });
      return grant;
    },
  };
}
