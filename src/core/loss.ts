/** Local work that an action would destroy and that exists nowhere else. Paths are absolute. */
export type Loss =
  /** A file, a symbolic link, or a whole folder. */
  | { kind: 'file'; path: string }
  /** A staged version that differs from both the work tree and the last commit. */
  | { kind: 'staged'; repository: string; path: string; blob: string }
  /** Commits that only this ref reaches. `ref` is a full name, or `HEAD` when detached. */
  | { kind: 'ref'; repository: string; ref: string; commit: string }
  | { kind: 'stash'; repository: string; commit: string; message: string };
