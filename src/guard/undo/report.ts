/** What a restore did. Whatever was already in place is not mentioned. */
export interface Report {
  /** The files, links and folders that were written. */
  files: string[];
  /** A sentence for each branch, tag, stash and staged version. */
  git: string[];
  /** A sentence for each thing that could not be restored. */
  failed: string[];
}
