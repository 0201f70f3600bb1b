/* A stash is a commit of the work tree. Its parents are HEAD, the index and, if there is a third, the untracked files. */
import path from 'node:path';
import type { Repository } from './repository.js';

const MAX_COMPARED_FILES = 200;

export function filesInStash(repository: Repository, stash: string): string[] {
  return namesIn(repository, stash).map((name) => path.join(repository.root, name));
}

/** Whether the work tree has all that a stash holds, as it does after `git stash apply`. */
export function isInWorkTree(repository: Repository, stash: string): boolean {
  const names = namesIn(repository, stash);
  if (names.length === 0 || names.length > MAX_COMPARED_FILES) return false;
  // What was staged may be a version of its own.
  const staged = differing(repository, `${stash}^`, `${stash}^2`);
  if (differing(repository, `${stash}^2`, stash).some((name) => staged.includes(name))) return false;
  const pathspecs = names.map((name) => `:(literal)${name}`);
  const entries = [stash, `${stash}^3`]
    .flatMap((tree) => fields(repository, ['ls-tree', '-r', '-z', tree, '--', ...pathspecs]))
    .map((entry) => /^\d+ \w+ (?<blob>\w+)\t(?<name>.*)/s.exec(entry)?.groups ?? {});
  const present = repository.git.ask(['hash-object', '--', ...entries.map(({ name = '' }) => name)]);
  return entries.length > 0 && present === entries.map(({ blob }) => blob).join('\n');
}

function namesIn(repository: Repository, stash: string): string[] {
  const untracked = fields(repository, ['ls-tree', '-r', '-z', '--name-only', `${stash}^3`]);
  return [...differing(repository, `${stash}^`, stash), ...untracked];
}

function differing(repository: Repository, one: string, other: string): string[] {
  return fields(repository, ['diff-tree', '-r', '-z', '--name-only', one, other, '--']);
}

/** Empty when git says no. */
function fields({ git }: Repository, args: readonly string[]): string[] {
  return (git.ask(args) ?? '').split('\0').filter(Boolean);
}
