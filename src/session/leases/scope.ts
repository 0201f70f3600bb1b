import { listed, oneLine } from '../../core/text.js';
import { ignoresCase, matcherOf } from './paths.js';
import type { Lease, LeaseView, Prohibition } from './store.js';

export function forbidden({ forbid }: Pick<Lease, 'forbid'>, kind: Prohibition['kind']): string[] {
  return forbid.filter((each) => each.kind === kind).map(({ text }) => text);
}

/** Tells whether the lease lets a file be changed. The path is relative to `root`. */
export function scopeOf(lease: Lease, root: string): (file: string) => boolean {
  const nocase = ignoresCase(root);
  const isAllowed = matcherOf(lease.allowedPaths, nocase);
  const isForbidden = matcherOf(forbidden(lease, 'path'), nocase);
  return (file) => isAllowed(file) && !isForbidden(file);
}

export function describeLease({ goal, allowedPaths }: Pick<LeaseView, 'goal' | 'allowedPaths'>): string {
  return `"${oneLine(goal, 100)}" in ${listed(allowedPaths, 5)}`;
}
