import { CountersignError } from '../../core/errors.js';
import type { Git } from '../../platform/git.js';
import { describeRef } from './git-state.js';

const BRANCHES = 'refs/heads/';
/** Each of these overrides a setting that could turn a fast-forward into something else. */
const FAST_FORWARD = ['--ff-only', '--no-squash', '--no-autostash', '--no-verify-signatures', '--no-overwrite-ignore'];

/** Puts a ref back, or where that would pull the ground from under a work tree, keeps its commits on a new branch. */
export function restoreRef(git: Git, ref: string, object: string, id: string): string | undefined {
  const now = git.ask(['rev-parse', '--quiet', '--verify', ref]);
  const growsByCommits = ref === 'HEAD' || ref.startsWith(BRANCHES);
  if (now === object || (now && growsByCommits && isAncestor(git, object, now))) return undefined;
  if (move(git, ref, object, now)) {
    return `Restored ${describeRef(ref)} to ${short(object)}${now ? `, from ${short(now)}` : ''}.`;
  }
  const branch = `undo-${id}/${ref === 'HEAD' ? 'detached' : ref.replace(/^refs\/(heads\/)?/, '')}`;
  const kept = git.commitOf(BRANCHES + branch);
  if (kept === undefined) git.bytes(['branch', branch, object]);
  else if (!isAncestor(git, object, kept)) {
    throw new CountersignError('refused', `The branch ${branch} holds other work. Rename it, then undo again.`);
  }
  return `Left ${describeRef(ref)} as it is, because it is in use. The saved commits are on the branch ${branch}.`;
}

function move(git: Git, ref: string, object: string, now: string | undefined): boolean {
  if (ref === 'HEAD') return false;
  const succeeds = (...args: string[]): boolean => git.run(args).status === 0;
  if (!ref.startsWith(BRANCHES)) return succeeds('update-ref', '-m', 'countersign undo', ref, object, now ?? '');
  // Git itself refuses to force a branch that any work tree has checked out or is rebasing.
  if (git.ask(['symbolic-ref', '--quiet', 'HEAD']) !== ref) {
    return succeeds('branch', '--force', '--', ref.slice(BRANCHES.length), object);
  }
  // A fast-forward brings the files along, and git refuses it if it would touch uncommitted work.
  return !hasOwnFilters(git) && succeeds('merge', ...FAST_FORWARD, object);
}

/** Our git calls run no filter that a repository names, so a checkout would write such files in their stored form. */
function hasOwnFilters(git: Git): boolean {
  return git.ask(['config', '--local', '--includes', '--get-regexp', '^filter\\.']) !== undefined;
}

function isAncestor(git: Git, older: string, newer: string): boolean {
  return git.run(['merge-base', '--is-ancestor', older, newer]).status === 0;
}

function short(object: string): string {
  return object.slice(0, 10);
}
