import path from 'node:path';
import { isKnown } from '../../../shell/holes.js';
import { isListed, Options } from '../../../shell/options.js';
import type { Target } from '../../consequence.js';
import { deleteFile, makeFolder, readFile } from '../../world/files.js';
import { exactPaths, locate } from '../../world/locate.js';
import type { StatusEntry } from '../../world/repository.js';
import { transfer } from '../../world/transfer.js';
import { applyPatch } from '../editors.js';
import { inFolder, print } from '../handler.js';
import { discard, goesUnanswered, pathspecMatcher, setRef, uncommit, type GitCall, type GitHandlers } from './call.js';
import { clean } from './clean.js';
import { ask } from './listing.js';
import { unstage } from './staging.js';

/** Commands that replace or remove files in the work tree. */
export const WORK_TREE: GitHandlers = {
  reset,
  'checkout switch': checkout,
  restore: (git) => {
    const options = new Options(git.call.args, '-s --source --pathspec-from-file');
    const staged = options.has('-S --staged');
    if (staged && !options.has('-p --patch')) unstage(git, options.operands);
    if (goesUnanswered(git, options) || (staged && !options.has('-W --worktree'))) return;
    const paths =
      options.has('--pathspec-from-file -p --patch') && options.operands.length === 0 ? ['.'] : options.operands;
    if (paths.length > 0) restorePaths(git, paths, staged || options.has('-s --source') ? 'commit' : 'index');
  },
  'checkout-index': (git) => {
    const options = new Options(git.call.args);
    if (options.has('-f --force') && !options.has('--prefix'))
      restorePaths(git, options.has('-a --all --stdin') ? ['.'] : options.operands, 'index');
  },
  'read-tree': (git) => {
    const options = new Options(git.call.args);
    if (options.has('-u') && options.has('--reset')) discardTracked(git);
  },
  clean,
  rm: (git) => {
    const options = new Options(git.call.args);
    if (options.has('-n --dry-run')) return;
    const covers = pathspecMatcher(git, options.operands);
    if (options.has('--cached')) {
      git.repository?.untrackings.push(covers);
      return unstage(git, options.operands);
    }
    // Without force, git refuses to remove a file that has changes.
    if (options.has('-f --force')) discard(git, (entry) => isTracked(git, entry) && covers(entry.path), true);
    for (const target of targetsOf(git, options.operands)) git.simulation.record({ kind: 'move', target });
  },
  mv: ({ simulation, call }) => {
    const options = new Options(call.args);
    for (const from of options.has('-n --dry-run') ? [] : options.operands.slice(0, -1)) {
      transfer(simulation, from, options.operands.at(-1) ?? '', call, {
        moves: true,
        keepsExisting: !options.has('-f --force'),
      });
    }
  },
  apply: (git) => {
    const { simulation, call } = git;
    const options = new Options(call.args, '-p');
    if (options.has('--check --stat --cached')) return;
    const patch = readFile(simulation, options.operands[0] ?? '-', call);
    const reverted = simulation.holes.origins(patch).filter((origin) => origin.kind === 'patch');
    if (!options.has('-R --reverse') || reverted.length === 0) return applyPatch(simulation, call, patch);
    discard(git, (entry) => entry.state === 'tracked' && reverted.some(({ covers }) => covers(entry.path)), false);
  },
  'init clone': (git) => {
    const { operands } = new Options(
      git.call.args,
      '-b -o -c --branch --depth --origin --template --initial-branch --filter --reference',
    );
    makeRepository(
      git,
      git.verb === 'init' ? (operands[0] ?? '.') : (operands[1] ?? path.basename(operands[0] ?? '', '.git')),
    );
  },
  worktree: (git) => {
    const options = new Options(git.call.args, '-b -B --reason');
    const [verb, folder = '', start = 'HEAD'] = options.operands;
    for (const branch of options.values('-b -B')) setRef(git, `refs/heads/${branch}`, start, options.has('-B'));
    if (verb === 'list')
      print(git.simulation, git.call, {
        values: () => ask(git, ['worktree', 'list', ...git.call.args.filter((arg) => arg === '--porcelain')]),
      });
    if (verb === 'add') {
      makeRepository(git, folder);
      for (const root of exactPaths(locate(git.simulation, folder, git.call)))
        if (git.repository) git.simulation.linkedTrees.set(root, git.repository);
    }
    // Without force, git refuses to remove a work tree that has changes.
    if (verb === 'remove' && options.has('-f --force')) deleteFile(git.simulation, folder, git.call, true);
  },
  submodule,
};

function targetsOf({ simulation, call, isThrowaway }: GitCall, words: readonly string[]): Target[] {
  return isThrowaway ? [] : words.flatMap((word) => locate(simulation, word, call, { reach: 'unsaved' }));
}

function isTracked({ repository }: GitCall, entry: StatusEntry): boolean {
  return isListed('tracked conflicted', repository?.stateOf(entry));
}

function discardTracked(git: GitCall): void {
  discard(git, (entry) => isTracked(git, entry), true);
}

function restorePaths(git: GitCall, paths: readonly string[], from: 'index' | 'commit'): void {
  const { simulation, repository } = git;
  const covers = pathspecMatcher(git, paths);
  const differsFromIndex = (entry: StatusEntry): boolean =>
    repository?.isUnstaged(entry) === true || (entry.edited && !repository?.isAdded(entry));
  // Taking one side of a conflict is how a conflict is resolved.
  const differs = (entry: StatusEntry): boolean =>
    entry.state === 'tracked' &&
    repository?.stateOf(entry) === 'tracked' &&
    (from === 'commit' || differsFromIndex(entry));
  discard(git, (entry) => differs(entry) && covers(entry.path), from === 'commit');
  if (from === 'index') return;
  for (const target of targetsOf(git, paths.filter(isKnown)))
    simulation.record({ kind: 'write', target, mode: 'edit', displaced: [] });
}

function reset(git: GitCall): void {
  const { repository } = git;
  const options = new Options(git.call.args);
  const isHard = options.abbreviates('--hard', '--ha');
  const [first = 'HEAD'] = options.operands;
  const movesFiles = isHard || options.has('--keep --merge');
  const goesBack = movesFiles ? first !== 'HEAD' : /^(?:HEAD|@)[~^]/.test(first) && options.operands.length === 1;
  // Going back over a commit that the action made takes back what that commit saved.
  const undoesOwn = goesBack && uncommit(git) !== undefined;
  if (!movesFiles) {
    const paths = options.operands.filter((word) => !/^(?:HEAD|@)(?:$|[~^])/.test(word));
    if (!options.has('--soft -p --patch')) unstage(git, paths);
    return;
  }
  const to = undoesOwn ? first.replace(/^HEAD(?:\^|~1?)$/, 'HEAD') : first;
  if (options.has('--recurse-submodules')) inSubmodules(git, [], 'git reset --hard');
  if (isHard) discardTracked(git);
  if (to !== 'HEAD' && repository) setRef(git, repository.head, to, true);
}

function checkout(git: GitCall): void {
  const { simulation, call, repository, verb } = git;
  const options = new Options(call.args, '-b -B -c -C --orphan --create --force-create --pathspec-from-file');
  if (goesUnanswered(git, options)) return;
  const { operands, beforeDashes } = options;
  if (options.has('-p --patch') && operands.length === 0) return restorePaths(git, ['.'], 'index');
  const [first] = operands;
  const created = options.value('-b -B -c -C --orphan --create --force-create');
  if (verb === 'checkout' && created === undefined && first !== undefined && beforeDashes !== operands.length) {
    const revisions = beforeDashes ?? Number(!namesFiles(git, first, operands.length));
    if (operands.length > revisions)
      return restorePaths(git, operands.slice(revisions), revisions > 0 ? 'commit' : 'index');
  }
  if (options.has('-f --discard-changes') || options.abbreviates('--force', '--for')) discardTracked(git);
  const replaces = options.has('-B -C --force-create');
  const dropped = replaces && first !== undefined ? uncommit(git, `refs/heads/${created}`) : undefined;
  if (dropped) discard(git, dropped, true);
  if (created !== undefined) setRef(git, `refs/heads/${created}`, first ?? 'HEAD', replaces);
  const branch = created ?? first;
  if (branch === undefined || !repository) return;
  repository.switches.push(simulation.holes.show(branch));
  if (first !== undefined) simulation.record({ kind: 'switch-branch', folder: repository.root });
}

/** Whether the first operand of `git checkout` is a path, and not a branch. */
function namesFiles({ simulation, call, repository }: GitCall, word: string, operands: number): boolean {
  const { holes, shell } = simulation;
  if (!isKnown(word)) return holes.within(word).some((hole) => hole.kind === 'glob' || hole.tracked);
  if (/^[.:]|\*/.test(word)) return true;
  const kind = shell.machine.kindOf(word, call);
  if (kind === 'unknown') return operands === 1 && /\.[a-z]{1,5}$|\/$/.test(word);
  return kind !== 'missing' && !repository?.commitOf(word);
}

function makeRepository({ simulation, call }: GitCall, word: string): void {
  for (const folder of exactPaths(locate(simulation, word, call))) {
    const holdsWork = simulation.disk.list(folder).length > 0 && simulation.disk.contentAt(folder).kind === 'real';
    // A new repository around files that were there before does not make them the action's own.
    if (holdsWork && !simulation.places.isScratch({ path: folder })) simulation.newRepositories.add(folder);
    if (holdsWork) continue;
    makeFolder(simulation, folder);
    makeFolder(simulation, path.join(folder, '.git'));
  }
}

function submodule(git: GitCall): void {
  const { simulation, call, repository } = git;
  const [verb, ...rest] = new Options(call.args, '', 'leading').operands;
  const options = new Options(rest, '', verb === 'foreach' ? 'leading' : 'mixed');
  const isForced = isListed('deinit update', verb) && options.has('-f --force');
  if (git.isThrowaway || (verb !== 'foreach' && !isForced)) return;
  if (!repository) return isForced ? discardTracked(git) : simulation.shell.spawn(options.operands.join(' '), call);
  if (isForced) inSubmodules(git, options.operands, verb === 'deinit' ? 'rm -rf "$PWD"' : 'git reset --hard');
  else inSubmodules(git, [], options.operands.join(' '));
}

/** Runs a command in each submodule that is checked out and that the pathspecs cover. */
function inSubmodules(git: GitCall, pathspecs: readonly string[], command: string): void {
  const { simulation, call, repository } = git;
  const covers = pathspecMatcher(git, pathspecs);
  for (const folder of repository?.submodules() ?? []) {
    if (covers(folder) && simulation.workTreeOf(folder) === folder)
      simulation.shell.spawn(command, inFolder(simulation, call, folder));
  }
}
