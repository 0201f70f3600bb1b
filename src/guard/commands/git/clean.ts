import path from 'node:path';
import { isWithin } from '../../../platform/files.js';
import { isListed, Options } from '../../../shell/options.js';
import { deleteTarget } from '../../world/files.js';
import type { StatusEntry } from '../../world/repository.js';
import { ignoreRules } from '../../world/walk.js';
import { discard, goesUnanswered, pathspecMatcher, type GitCall } from './call.js';

export function clean(git: GitCall): void {
  const { simulation, repository, folder } = git;
  const options = new Options(git.call.args, '-e --exclude');
  if (options.has('-n --dry-run') || goesUnanswered(git, options)) return;
  const covers = pathspecMatcher(git, options.operands.length > 0 ? options.operands : ['.']);
  const excludes = ignoreRules(simulation, options.values('-e --exclude'));
  // `-e` adds to the rules of .gitignore, and `-x` turns those off. Under `-X`, what they ignore is what goes.
  const isIgnored = (entry: StatusEntry): boolean =>
    excludes(path.relative(repository?.root ?? folder, entry.path)) ??
    (!options.has('-x') && repository?.stateOf(entry) === 'ignored');
  const isReached = options.has('-d') || options.operands.length > 0 ? () => true : looseFiles(git);
  const removes = (entry: StatusEntry): boolean =>
    isListed('untracked ignored', repository?.stateOf(entry)) &&
    covers(entry.path) &&
    isIgnored(entry) === options.has('-X') &&
    isReached(entry.path);
  // A backup that the same action made in the work tree goes too.
  for (const entry of newEntries(git).filter(removes))
    deleteTarget(simulation, { path: entry.path, form: 'exact' }, true);
  discard(git, removes, false);
}

/** Without -d or a pathspec, git leaves alone a folder that has nothing tracked in it. */
function looseFiles({ simulation, repository, folder }: GitCall): (file: string) => boolean {
  const names = repository?.git.ask(['ls-tree', '-rdz', '--name-only', 'HEAD'])?.split('\0') ?? [];
  const tracked = new Set([folder, ...names.map((name) => path.join(repository?.root ?? '', name))]);
  return (file) => tracked.has(path.dirname(file)) && simulation.disk.kindOf(file) !== 'folder';
}

/** What the action has put in the work tree, which the status cannot know of. */
function newEntries({ simulation: { disk }, repository }: GitCall): StatusEntry[] {
  if (!repository) return [];
  const isNew = (file: string): boolean =>
    !disk.stat(file) && disk.kindOf(file) !== 'missing' && disk.kindOf(path.dirname(file)) === 'folder';
  const files = disk
    .changesUnder(repository.root)
    .filter((file) => !isWithin(path.join(repository.root, '.git'), file) && isNew(file));
  if (files.length === 0) return [];
  const ignored = new Set(repository.ignoredAmong(files));
  return files.map((file) => ({ path: file, state: ignored.has(file) ? 'ignored' : 'untracked', edited: true }));
}
