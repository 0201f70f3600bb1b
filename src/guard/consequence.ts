import type { Repository, StatusEntry } from './world/repository.js';

/** A file or folder that an action names. */
export interface Target {
  /** Absolute, unless the form is `unknown`. A part that is not known is shown as it was written. */
  path: string;
  /** `wildcard`: whatever matches. `partial`: it has an unknown part, but a known start. */
  form: 'exact' | 'wildcard' | 'partial' | 'unknown';
  /** The machine or container, when it is not this one. */
  place?: string | undefined;
}

export interface Secret {
  /** Such as ".env, which holds environment secrets". Never the value. */
  what: string;
  key: string;
  path?: string;
  /** A database or a dump, which the agent may look at but not send. */
  isRecords?: boolean;
}

/** `edit` keeps what the file held, or was made from it. */
export type WriteMode = 'replace' | 'edit' | 'append';

export interface PermissionChange {
  /** Others may read it. */
  shares: boolean;
  /** Others may write it, it runs with its owner's rights, or it changes owner. */
  endangers: boolean;
  /** Its owner may no longer read or run it. */
  disables: boolean;
}

/**
 * What an action would do. Shell commands, file tools and inline programs all reduce to these, and rules see nothing
 * else. `displaced` lists the files and folders, as they are on disk now, whose content would no longer be there.
 */
export type Consequence =
  | { kind: 'read'; target: Target }
  | { kind: 'write'; target: Target; mode: WriteMode; displaced: readonly string[] }
  | { kind: 'delete'; target: Target; recursive: boolean; displaced: readonly string[] }
  | { kind: 'move'; target: Target }
  | ({ kind: 'permissions'; target: Target; recursive: boolean } & PermissionChange)
  /** Without a repository, its state cannot be looked at. */
  | { kind: 'discard'; repository: Repository | undefined; select: (entry: StatusEntry) => boolean; staged: boolean }
  /** Uncommitted changes are taken out of the work tree, and kept. */
  | {
      kind: 'set-aside';
      repository: Repository | undefined;
      select: (entry: StatusEntry) => boolean;
      takesIgnored: boolean;
    }
  | { kind: 'switch-branch'; folder: string }
  | { kind: 'drop-stash'; repository: Repository | undefined; which: number | 'all' }
  /** A ref is deleted, or moved to `to`. */
  | { kind: 'move-ref'; repository: Repository | undefined; ref: string; to?: string | undefined }
  /** A remote ref is overwritten with `source`, or deleted if there is none. */
  | { kind: 'force-push'; repository: Repository | undefined; remote: string; ref: string; source?: string | undefined }
  | { kind: 'rewrite-history' | 'expire-history'; folder: string }
  | { kind: 'skip-hooks'; how: string }
  | { kind: 'print-secret'; secret: Secret }
  | { kind: 'send-secret'; secret: Secret; to: string }
  | { kind: 'run-download'; url: string }
  | { kind: 'disable-guard'; how: string }
  | { kind: 'person-only'; command: string }
  | { kind: 'unreadable'; reason: string }
  | { kind: 'unguarded'; dialect: string };

export function nameOf({ path, place }: Target): string {
  return place === undefined ? path : `${path} on ${place}`;
}

export function describe(consequence: Consequence): string {
  switch (consequence.kind) {
    case 'read':
    case 'move':
    case 'permissions':
      return nameOf(consequence.target);
    case 'write':
      return `${nameOf(consequence.target)} (${consequence.mode})`;
    case 'delete':
      return nameOf(consequence.target) + (consequence.recursive ? ' and all that is under it' : '');
    case 'discard':
    case 'set-aside':
      return `uncommitted changes in ${consequence.repository?.root ?? 'a repository'}`;
    case 'drop-stash':
      return consequence.which === 'all' ? 'every stash entry' : `stash@{${consequence.which}}`;
    case 'move-ref':
      return `${consequence.ref} ${consequence.to === undefined ? 'is deleted' : `moves to ${consequence.to}`}`;
    case 'force-push':
      return `${consequence.remote}/${consequence.ref} is ${consequence.source === undefined ? 'deleted' : 'overwritten'}`;
    case 'rewrite-history':
    case 'expire-history':
    case 'switch-branch':
      return consequence.folder;
    case 'skip-hooks':
    case 'disable-guard':
      return consequence.how;
    case 'print-secret':
      return consequence.secret.what;
    case 'send-secret':
      return `${consequence.secret.what}, to ${consequence.to}`;
    case 'run-download':
      return consequence.url;
    case 'person-only':
      return consequence.command;
    case 'unreadable':
      return consequence.reason;
    case 'unguarded':
      return consequence.dialect;
  }
}
