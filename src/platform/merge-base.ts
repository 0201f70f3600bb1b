import { CountersignError } from '../core/errors.js';
import type { Git } from './git.js';

/** Where HEAD left `revision`. Undefined for `HEAD` itself before the first commit. */
export function mergeBase(git: Git, revision: string): string | undefined {
  const commit = git.commitOf(revision);
  if (!commit && revision === 'HEAD') return undefined;
  const base = commit && git.ask(['merge-base', commit, 'HEAD']);
  if (base) return base;
  const fault = commit ? `${revision} shares no history with HEAD` : `${revision} is not a commit in this repository`;
  const cure =
    git.text(['rev-parse', '--is-shallow-repository']) === 'true'
      ? 'This clone is shallow: run `git fetch --unshallow` and fetch that branch, or set `fetch-depth: 0` on actions/checkout.'
      : 'Name the branch that this work started from, and fetch it first if it is remote.';
  throw new CountersignError('bad-input', `${fault}. ${cure}`);
}
