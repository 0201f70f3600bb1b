import type { ClaimRecord } from '../../core/event.js';
import { counted, listed, oneLine } from '../../core/text.js';
import { describeLease } from '../leases/scope.js';
import type { LeaseView } from '../leases/store.js';
import type { RepositoryState } from './repository.js';

export function describeBranch({ branch, head }: RepositoryState): string {
  const commit = head?.slice(0, 7);
  return branch === null
    ? `none; HEAD is detached at ${commit}`
    : `${branch}, ${commit ? `at ${commit}` : 'with no commit'}`;
}

export function describeUncommitted({ uncommitted }: RepositoryState): string {
  return uncommitted.length === 0 ? 'nothing' : `${counted(uncommitted.length, 'path')}: ${listed(uncommitted)}`;
}

export function describeUnfinished({ unfinished, conflicted }: RepositoryState): string {
  return `git ${unfinished}${conflicted.length > 0 ? `, with conflicts in ${listed(conflicted)}` : ''}`;
}

export function describeHeld(lease: LeaseView): string {
  return `${lease.id} (${lease.status}): ${describeLease(lease)}`;
}

export function describeUnproven({ kind, text = kind, reason = '' }: ClaimRecord): string {
  return `"${oneLine(text, 100)}" ${oneLine(reason, 200)}`;
}
