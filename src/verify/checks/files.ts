import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { CountersignError, systemCode } from '../../core/errors.js';
import { ifPresent, readText } from '../../platform/files.js';
import { Git } from '../../platform/git.js';

/** A project's sources, as they are now or as they were. Paths are relative to `root`, with forward slashes. */
export interface ProjectFiles {
  /** The real work tree. What is installed there, such as a virtual environment, is looked up on disk. */
  root: string;
  read(file: string): string | undefined;
  paths(): readonly string[];
}

const MAX_WALKED_FILES = 200_000;
const INSTALLED_OR_BUILT = /^(\..+|node_modules|venv|__pycache__|site-packages|target|vendor)$/;

/** The files that git does not ignore. Outside git, all but hidden folders and installed dependencies. */
export function filesOnDisk(root: string): ProjectFiles {
  let paths: string[] | undefined;
  const list = (): string[] => {
    if (!existsSync(path.join(root, '.git'))) return walk(root, INSTALLED_OR_BUILT);
    return new Git(root).fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate']);
  };
  return {
    root,
    read: (file) => {
      const absolute = path.join(root, file);
      return ifPresent(() => statSync(absolute))?.isFile() ? readText(absolute) : undefined;
    },
    paths: () => (paths ??= list()),
  };
}

/** The files under `root`, but for those in folders that are `skipped` by name or that we may not read. */
export function walk(root: string, skipped: RegExp): string[] {
  const files: string[] = [];
  const folders = ['.'];
  for (const folder of folders) {
    for (const entry of entriesOf(path.join(root, folder))) {
      const relative = path.posix.join(folder, entry.name);
      if (!entry.isDirectory()) files.push(relative);
      else if (!skipped.test(entry.name)) folders.push(relative);
    }
    if (files.length > MAX_WALKED_FILES) {
      throw new CountersignError('too-large', `${root} holds over 200,000 files. Run from the project's own folder.`);
    }
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (systemCode(error) === 'EACCES') return [];
    throw error;
  }
}
