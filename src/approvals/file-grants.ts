import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, linkSync, openSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { systemCode } from '../core/errors.js';
import { ifPresent, listFolder, writeAtomically } from '../platform/files.js';
import { stateFolder } from '../platform/state.js';
import { readStored, writeStored } from '../platform/stored.js';
import type { Grant, GrantStore } from './grants.js';

const VERSION = 1;

/** One file a grant. Taking it is a rename, which only one process can win. */
export function fileGrantStore(folder: string = path.join(stateFolder(), 'grants')): GrantStore {
  const fileOf = (digest: string): string => path.join(folder, `${sha256(digest)}.json`);
  const factFile = (hash: string): string => path.join(folder, 'facts', `${hash}.json`);
  /** An empty file named TIME_HASH for each fact that is to go, so that pruning reads none of them. */
  const dueFolder = path.join(folder, 'due');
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
    async writeOnce(name, fact, keepUntil) {
      // First, so that a crash leaves no fact that would never go.
      if (keepUntil) writeAtomically(path.join(dueFolder, `${keepUntil.getTime()}_${sha256(name)}`), '');
      return createDurably(factFile(sha256(name)), { fact });
    },
    read: async <Fact>(name: string) => readStored<{ fact: Fact }>(factFile(sha256(name)), VERSION)?.fact,
    async prune() {
      for (const mark of listFolder(dueFolder)) {
        const [, time, hash] = /^(\d+)_(\w+)$/.exec(mark) ?? [];
        if (!hash || Number(time) >= Date.now()) continue;
        rmSync(factFile(hash), { force: true });
        rmSync(path.join(dueFolder, mark), { force: true });
      }
    },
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
