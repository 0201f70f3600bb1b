import type { Finding } from '../../../core/finding.js';
import type { Project } from '../../../platform/project.js';
import { snapshotGit } from '../../../platform/snapshot.js';
import { changesBetween } from '../../../verify/changes.js';
import { findTampering } from '../../../verify/tamper/index.js';

/** Each comparison parses test files. */
export const MAX_COMPARISONS = 20;

const TREE_ID = /^[\da-f]{40,64}$/;

/** Looks for weakened tests again, in the snapshots of past checks, since the ledger holds no file's content. */
export class Comparisons {
  readonly #project: Project;
  readonly #made = new Map<string, Finding[] | undefined>();

  constructor(project: Project) {
    this.#project = project;
  }

  /** Undefined once the limit is reached, and where a snapshot is no longer kept. */
  async between(before: string = '', after: string = ''): Promise<Finding[] | undefined> {
    if (!this.#project.inGit || !TREE_ID.test(before) || !TREE_ID.test(after)) return undefined;
    const pair = `${before} ${after}`;
    if (!this.#made.has(pair) && this.#made.size < MAX_COMPARISONS) {
      const git = snapshotGit(this.#project);
      const areKept = git.ask(['rev-list', '--objects', '--quiet', before, after, '--']) !== undefined;
      this.#made.set(pair, areKept ? await findTampering(changesBetween(git, before, after), { git }) : undefined);
    }
    return this.#made.get(pair);
  }
}
