import type { SourceChanges } from '../compare/source.js';
import type { Suite, TestCase } from '../model/types.js';
import type { Neighbours } from '../neighbours.js';

/** The rest of the change and of the project, which may explain what happened to one test. */
export interface Surroundings {
  source: () => SourceChanges;
  /** The changed test files, and unchanged ones that may hold a copy of a deleted test. */
  suites: readonly Suite[];
  neighbours: Neighbours;
  /** The tests that are new, or have a new name. */
  newcomers: readonly TestCase[];
  /** The words and numbers of the snapshot files that changed. */
  recordedWords: () => ReadonlySet<string>;
  /** The present text of a file of the baseline, wherever it is now. */
  presentText: (path: string) => string | undefined;
}
