import type { Confinement } from '../platform/sandbox.js';
import type { Project } from '../platform/project.js';
import { takeSnapshot } from '../platform/snapshot.js';
import type { Policy } from '../policy/schema.js';
import type { ChangeSet } from './changes.js';
import {
  discoverChecks,
  filesOnDisk,
  isNamedInPath,
  isUnder,
  narrowCheck,
  unlessBroken,
  type Check,
  type CheckKind,
  type ProjectFiles,
  type Wanted,
} from './checks/index.js';
import { Runner, type Run, type RunOptions, type RunTerms } from './runner.js';
import { roleOf } from './tamper/paths.js';
import { diffTrees, type TreeEdit } from './trees.js';
import { digestOnDisk, lookInsideNested } from './unseen.js';
import { observeWork, type Start, type Work } from './work.js';

export interface Narrowing {
  /** The checks that select some of the names. */
  selecting: Check[];
  /** The checks that select none, and can only run in full. */
  whole: Check[];
  /** The names that only those can cover. */
  unselected: string[];
}

/** What the checkers of one verification share: the work, the project's checks, and a way to run them. */
export class Bench {
  readonly project: Project;
  readonly policy: Policy;
  /** Undefined outside git. */
  readonly seen: Work | undefined;
  /** The same, but also undefined where it is not known which changes belong to the work. */
  readonly work: Work | undefined;
  readonly files: ProjectFiles;
  readonly sandbox: Confinement;
  readonly #terms: RunTerms;
  readonly #runner: Runner;
  readonly #baselineFiles: ProjectFiles | undefined;
  #treeDigest: string | undefined;

  constructor(terms: RunTerms, start: Start) {
    const { root } = terms.project;
    this.#terms = terms;
    this.#runner = new Runner(terms, { treeDigest: () => this.treeDigest(), changedPaths: () => this.#changedPaths() });
    this.project = terms.project;
    this.policy = terms.policy;
    this.sandbox = terms.sandbox;
    this.seen = observeWork(terms.project, start);
    this.work = start.kind === 'unknown' ? undefined : this.seen;
    const { seen } = this;
    const onDisk = filesOnDisk(root);
    this.files = seen ? { ...onDisk, paths: () => seen.changes.pathsAfter() } : onDisk;
    this.#baselineFiles = seen?.changes.files.length ? filesBefore(seen.changes, this.files) : undefined;
  }

  /** Equal for equal content. */
  treeDigest(): string {
    if (this.#treeDigest === undefined) {
      const present = this.seen?.nested.digest ?? digestOnDisk(this.#terms.project.root);
      this.#treeDigest = this.#terms.memory?.original(present) ?? present;
    }
    return this.#treeDigest;
  }

  /** Whether that is the digest of the present tree, leaving aside what checks have left in it. */
  isPresentTree(digest: string): boolean {
    return (this.#terms.memory?.original(digest) ?? digest) === this.treeDigest();
  }

  /**
   * The checks as the baseline has them, so that the work cannot choose its own, and those that the work has added,
   * so that no new test goes unrun.
   */
  checks(kind: CheckKind, choice: Pick<Wanted, 'changedPaths' | 'tool'> = {}): Check[] {
    const wanted = { kind, policy: this.policy, changedPaths: this.#changedPaths(), ...choice };
    const before = this.#baselineFiles;
    const remains = ({ folder }: Check): boolean => this.files.paths().some((file) => isUnder(folder, file));
    // The work may have broken a manifest, or mended one.
    const fixed = before ? unlessBroken(() => discoverChecks(before, wanted)).filter(remains) : [];
    if (fixed.length === 0) return discoverChecks(this.files, wanted);
    const isNew = ({ folder, command }: Check): boolean =>
      !fixed.some((check) => check.folder === folder && check.command === command);
    return [...fixed, ...unlessBroken(() => discoverChecks(this.files, wanted)).filter(isNew)];
  }

  /** How to run just these test files or tests. */
  narrowed(names: readonly string[]): Narrowing {
    const named = this.files.paths().filter((file) => names.some((name) => isNamedInPath(name, file)));
    const narrow = (check: Check, to: readonly string[]): Check | undefined => narrowCheck(check, to, this.files);
    const all = this.checks('tests', { changedPaths: named }).map((check) => ({
      check,
      narrowed: narrow(check, names),
    }));
    return {
      selecting: all.flatMap(({ narrowed }) => narrowed ?? []),
      whole: all.flatMap(({ check, narrowed }) => (narrowed ? [] : check)),
      unselected: names.filter((name) => !all.some(({ check, narrowed }) => narrowed && narrow(check, [name]))),
    };
  }

  /** The test files that the work added or edited. */
  changedTests(): string[] {
    const files = this.work?.changes.files ?? [];
    const tests = files.filter((file) => roleOf(file.path) === 'test' && file.status !== 'deleted');
    return tests.filter((file) => file.before() !== file.after()).map((file) => file.path);
  }

  /** Whether the check passes in a scratch copy of the present tree. If not, a failure in another copy means nothing. */
  runControl(check: Check, { git, now }: Work, options: RunOptions): Promise<Run> {
    const scratch = { git, tree: now.tree, digest: this.treeDigest(), label: 'a copy of the present code' };
    return this.run(check, { ...options, scratch });
  }

  run(check: Check, options?: RunOptions): Promise<Run> {
    return this.#runner.run(check, options);
  }

  /** One after another, since checks may share files and ports. */
  async runAll(checks: readonly Check[], options?: RunOptions): Promise<Run[]> {
    const runs: Run[] = [];
    for (const check of checks) runs.push(await this.run(check, options));
    return runs;
  }

  /** Reports and caches that the checks left in the work tree must not make their own receipts stale. */
  forgiveLeftovers(): void {
    const { project, memory } = this.#terms;
    if (!memory || !this.#runner.touchedTree) return;
    const { seen } = this;
    const after = seen && takeSnapshot(project, seen.git);
    const later = after ? lookInsideNested(seen.git, after).digest : digestOnDisk(project.root);
    if (later === this.treeDigest()) return;
    const edits = after ? diffTrees(seen.git, seen.now.tree, after.tree) : [];
    if (edits.every(isLeftover)) memory.equate(later, this.treeDigest());
  }

  #changedPaths(): string[] {
    return this.work?.changes.files.flatMap((file) => [file.path, file.oldPath ?? file.path]) ?? [];
  }
}

/** Only the changed files need reading from git. */
function filesBefore(changes: ChangeSet, present: ProjectFiles): ProjectFiles {
  const changed = new Set(changes.files.map((file) => file.path));
  const former = new Map(
    changes.files.flatMap((file) => (file.status === 'added' ? [] : [[file.oldPath ?? file.path, file]])),
  );
  let paths: string[] | undefined;
  return {
    root: present.root,
    paths: () => (paths ??= [...present.paths().filter((file) => !changed.has(file)), ...former.keys()].sort()),
    read: (file) => (former.has(file) || changed.has(file) ? former.get(file)?.before() : present.read(file)),
  };
}

function isLeftover({ path: file, from }: TreeEdit): boolean {
  return from === undefined ? roleOf(file) !== 'test' : ['other', 'docs'].includes(roleOf(file));
}
