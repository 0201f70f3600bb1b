import type { ChangeSet } from '../changes.js';
import { subjectStemOf, stemOf } from './compare/source.js';
import { Helpers } from './model/helpers.js';
import { readSuite } from './model/suite.js';
import type { Suite } from './model/types.js';
import { isFixture, languageOf, roleOf } from './paths.js';
import { parserFor } from './read.js';
import { isCollected, type SettingsFile } from './settings/project.js';
import type { Forest } from './syntax/parser.js';

/** Each file read is a call to git, so only this many of the nearest are searched. */
const MAX_FILES = 50;

/** Looks outside the change, for the few questions that the changed files cannot answer. */
export class Neighbours {
  readonly #changes: ChangeSet;
  readonly #settings: readonly SettingsFile[];
  readonly #forest: Forest;

  constructor(changes: ChangeSet, settings: readonly SettingsFile[], forest: Forest) {
    this.#changes = changes;
    this.#settings = settings;
    this.#forest = forest;
  }

  /** The unchanged test files near `path` whose text holds one of the clues. */
  async suitesNear(path: string, clues: readonly string[]): Promise<Suite[]> {
    const changed = new Set(this.#changes.files.map((file) => file.path));
    const suites: Suite[] = [];
    for (const other of this.#nearest(path, (name) => roleOf(name) === 'test' && !changed.has(name))) {
      const text = this.#changes.readAfter(other);
      const file = clues.some((clue) => text?.includes(clue)) && (await parserFor(other, this.#forest))(text);
      if (file) suites.push(readSuite(file, new Helpers(), isCollected(other, this.#settings)));
    }
    return suites;
  }

  /** The text of the source file that a test file is named for. */
  subjectText(testPath: string): string | undefined {
    const isSubject = (name: string): boolean => roleOf(name) === 'source' && stemOf(name) === subjectStemOf(testPath);
    const [subject] = this.#nearest(testPath, isSubject);
    return subject && this.#changes.readAfter(subject);
  }

  /** Those named like `path` come first, then those that share the most folders with it. */
  #nearest(path: string, isWanted: (path: string) => boolean): string[] {
    const folders = new Set(path.split('/').slice(0, -1));
    const closeness = (other: string): number =>
      (subjectStemOf(other) === subjectStemOf(path) ? folders.size + 1 : 0) +
      other.split('/').filter((folder) => folders.has(folder)).length;
    return this.#changes
      .pathsAfter()
      .filter((other) => languageOf(other) === languageOf(path) && isWanted(other) && !isFixture(other))
      .map((other) => ({ other, score: closeness(other) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_FILES)
      .map(({ other }) => other);
  }
}
