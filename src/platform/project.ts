import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import { ifPresent } from './files.js';
import { stateFolder } from './state.js';

export interface Project {
  /** The top of the work tree, or the folder itself outside git. Symbolic links are resolved. */
  root: string;
  inGit: boolean;
  /** This project's part of the state folder. It may not exist yet. */
  state: string;
}

/** The top of the work tree that holds `folder`. It starts no process, because every hook call needs it. */
export function workTreeOf(folder: string): string | undefined {
  for (let current = folder; ; current = path.dirname(current)) {
    if (existsSync(path.join(current, '.git'))) return current;
    if (current === path.dirname(current)) return undefined;
  }
}

/** For a folder that a caller names, where a mistyped one must not pass for an empty project. */
export function projectAt(folder: string = process.cwd()): Project {
  if (ifPresent(() => statSync(folder))?.isDirectory()) return findProject(folder);
  throw new CountersignError('usage', `${folder} is not a folder.`);
}

export function findProject(folder: string): Project {
  const real = ifPresent(() => realpathSync.native(folder)) ?? path.resolve(folder);
  const workTree = workTreeOf(real);
  const root = workTree ?? real;
  const name = `${path
    .basename(root)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40)}-${sha256(root).slice(0, 12)}`;
  return { root, inGit: workTree !== undefined, state: path.join(stateFolder(), 'projects', name) };
}

/** The main checkout of a linked work tree. The repository must name the tree too, since anyone can write a `.git` file. */
export function mainCheckoutOf({ root }: Project): Project | undefined {
  const link = path.join(root, '.git');
  const record = pathIn(link);
  if (!record || pathIn(path.join(record, 'gitdir')) !== link) return undefined;
  const [repository, folder] = [path.resolve(record, '../..'), path.basename(path.dirname(record))];
  return folder === 'worktrees' && path.basename(repository) === '.git' ? findProject(repository) : undefined;
}

/** Where one of git's pointer files leads. */
function pathIn(file: string): string | undefined {
  if (!ifPresent(() => statSync(file))?.isFile()) return undefined;
  const target = readFileSync(file, 'utf8')
    .replace(/^gitdir: /, '')
    .trimEnd();
  return ifPresent(() => realpathSync.native(path.resolve(path.dirname(file), target)));
}
