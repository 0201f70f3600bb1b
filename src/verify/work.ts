import path from 'node:path';
import type { Git } from '../platform/git.js';
import { mergeBase } from '../platform/merge-base.js';
import type { Project } from '../platform/project.js';
import { snapshotGit, takeSnapshot, type Snapshot } from '../platform/snapshot.js';
import { baselineTree } from './baseline.js';
import { changesBetween, requireGit, type ChangeSet } from './changes.js';
import type { Receipt } from './checks/index.js';
import { historySince, type History } from './history.js';
import { roleOf } from './tamper/paths.js';
import { diffTrees, treeOf, treeWith } from './trees.js';
import { lookInsideNested, type Nested } from './unseen.js';

/** Where the work that is judged began. `unknown` is for a session that has no snapshot of its start. */
export type Start = SessionStart | { kind: 'revision'; revision: string } | { kind: 'head' } | { kind: 'unknown' };

export interface ProvenFix {
  /** The sentence that claimed it, with secrets masked. */
  text: string;
  tree: string;
}

/**
 * Who last changed a file. `outside`: it changed while the agent ran no tool, as when a person saves it.
 * `both`: the same, after edits of the agent's that have been verified already.
 */
export type Editor = 'agent' | 'outside' | 'both';

/** What a session knows of the work so far. */
interface SessionStart {
  kind: 'session';
  snapshot: Snapshot;
  /** The trees at which earlier turns ended, newest first. */
  turns: string[];
  /** HEAD at the end of the latest of those turns, or else at the start. */
  lastHead: string | null;
  /** The fixes that were proven in those turns. */
  fixes: ProvenFix[];
  /** The tops of other work trees in which the agent has written code. */
  otherTrees: string[];
  /** The work tree, this or another, in which the agent last wrote code. */
  lastTree?: string;
  /** The failed runs for which the agent has been sent back in this turn. */
  failures: Receipt[];
  editorOf(file: string): Editor;
}

const RECENT_TURNS = 2;

/** Work that began at a snapshot, and of which nothing more is known. */
export function startAt(snapshot: Snapshot): SessionStart {
  const nothingEarlier = { turns: [], lastHead: snapshot.head, fixes: [], otherTrees: [], failures: [] };
  return { kind: 'session', snapshot, ...nothingEarlier, editorOf: () => 'agent' };
}

/** What git shows of the work that is judged. */
export interface Work {
  git: Git;
  start: Start;
  /** For sentences: "since the session started". */
  since: string;
  /** The project without that work. */
  baseline: string;
  now: Snapshot;
  changes: ChangeSet;
  history: History;
  nested: Nested;
}

/** Undefined outside git. */
export function observeWork(project: Project, start: Start): Work | undefined {
  if (start.kind === 'revision') requireGit(project);
  if (!project.inGit) return undefined;
  const git = snapshotGit(project);
  const now = takeSnapshot(project, git);
  const origin = start.kind === 'session' ? sessionOrigin(git, start.snapshot, now) : commitOrigin(git, start, now);
  const changes = changesBetween(git, origin.baseline, now.tree);
  return { git, start, now, ...origin, changes, nested: lookInsideNested(git, now) };
}

type Origin = Pick<Work, 'since' | 'baseline' | 'history'>;

function sessionOrigin(git: Git, snapshot: Snapshot, now: Snapshot): Origin {
  const history = historySince(git, snapshot, now.head);
  return { since: 'since the session started', baseline: baselineTree(git, snapshot, now, history), history };
}

function commitOrigin(git: Git, start: Start, now: Snapshot): Origin {
  const revision = start.kind === 'revision' ? start.revision : 'HEAD';
  const base = mergeBase(git, revision);
  const history = { committed: (base ?? null) !== now.head, own: [], arrivals: false };
  return { since: `since ${revision}`, baseline: treeOf(git, base), history };
}

export function editorOf(file: string, { start }: Work): Editor {
  return start.kind === 'session' ? start.editorOf(file) : 'agent';
}

export function pathsChangedSince(tree: string, { git, now }: Work): string[] {
  return diffTrees(git, tree, now.tree).map((edit) => edit.path);
}

/** `tree`, but with the files that `take` picks as `donor` has them. */
export function mixedTree({ git }: Work, tree: string, donor: string, take: (file: string) => boolean): string {
  const taken = diffTrees(git, tree, donor).filter((edit) => take(edit.path));
  return taken.length === 0 ? tree : treeWith(git, tree, new Map(taken.map((edit) => [edit.path, edit.to])));
}

/** Whether a file is a test, something that tests read, or a runner's settings. */
export function isTesting(file: string): boolean {
  return ['test', 'support', 'setting'].includes(roleOf(file));
}

/** Only the latest, since each may cost a diff or a run. */
export function earlierTurns({ start }: Work): string[] {
  return start.kind === 'session' ? start.turns.slice(0, RECENT_TURNS) : [];
}

/** Paths that may have changed without the trees showing it. */
export function unseenPaths({ start, now, nested }: Work): string[] {
  const skippedBefore = new Set(start.kind === 'session' ? start.snapshot.skipped : []);
  return [...now.skipped.filter((file) => !skippedBefore.has(file)), ...nested.edited];
}

/** Another work tree that the agent has worked in, and that its claims may be about. A submodule is part of this one. */
export function otherTree({ start, git, nested }: Work): string | undefined {
  const own = new Set(nested.submodules.map((folder) => path.join(git.folder, folder)));
  return start.kind === 'session' ? start.otherTrees.find((tree) => !own.has(tree)) : undefined;
}
