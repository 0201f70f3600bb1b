import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, linkSync, openSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { systemCode } from '../core/errors.js';
import { ifPresent, listFolder } from '../platform/files.js';
import { stateFolder } from '../platform/state.js';
import { readStored, writeStored } from '../platform/stored.js';
import type { Grant, GrantStore } from './grants.js';

const VERSION = 1;

/** One file a grant. Taking it is a rename, which only one process can win. */
export function fileGrantStore(folder: string = path.join(stateFolder(), 'grants')): GrantStore {
  const fileOf = (digest: string): string => path.join(folder, `${sha256(digest)}.json`);
  const factFile = (name: string): string => path.join(folder, 'facts', `${sha256(name)}.json`);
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
    list: async () =>
      listFolder(folder)
        .filter((name) => name.endsWith('.json'))
        .flatMap((name) => readStored<Grant>(path.join(folder, name), VERSION) ?? []),
    writeOnce: async (name, fact) => createDurably(factFile(name), { fact }),
    read: async <Fact>(name: string) => readStored<{ fact: Fact }>(factFile(name), VERSION)?.fact,
  };
}

/** A hard link appears whole, and unlike a rename it never replaces a file. */
function createDurably(file: string, content: object): boolean {
  const draft = `${file}.${randomUUID()}.draft`;
  try {
    writeStored(draft, VERSION, content);
    flush(draft, 'r+');
    linkSync(draft, file);
    // Windows cannot open a folder.
    if (process.platform !== 'win32') flush(path.dirname(file), 'r');
    return true;
  } catch (error) {
    if (systemCode(error) === 'EEXIST' && (error as NodeJS.ErrnoException).syscall === 'link') return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function flush(file: string, flags: string): void {
  const descriptor = openSync(file, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
