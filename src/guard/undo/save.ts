import { realpathSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/digest.js';
import type { Loss } from '../../core/loss.js';
import { counted, listed, oneLine } from '../../core/text.js';
import { isWithin, makePrivateFolder } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import type { Policy } from '../../policy/schema.js';
import { Budget, GAPS, MEGABYTE, type UndoGap } from './budget.js';
import { describeRef } from './git-state.js';
import { rawPath, shownPath, type RawPath } from './raw-path.js';
import { journalsOf, saveFiles, withRealParent } from './save-files.js';
import { saveRepositories, type GitLoss } from './save-git.js';
import { Store, type Contents } from './store.js';
import { sweep } from './sweep.js';

const ID_LENGTH = 10;
const DAY = 86_400_000;
const MAX_ACTION_LENGTH = 300;

export interface SaveOptions {
  /** What was about to run, with secrets already masked. */
  action: string;
  session?: string;
  limits: Policy['undo'];
  /** Epoch milliseconds. */
  deadline?: number;
}

/** `sentence` is one line for the question that a person is asked. */
export type UndoOutcome = { sentence: string } & (
  | { saved: 'whole'; id: string }
  | { saved: 'part'; id: string; reason: UndoGap }
  | { saved: 'nothing'; reason: UndoGap }
);

export interface Work {
  files: RawPath[];
  git: GitLoss[];
}

/** Saves what an action would destroy. It never throws: a failure is an outcome. */
export function saveForUndo(project: Project, losses: readonly Loss[], options: SaveOptions): UndoOutcome {
  const work: Work = {
    files: losses.flatMap((loss) => (loss.kind === 'file' ? [rawPath(loss.path)] : [])),
    git: losses.filter((loss) => loss.kind !== 'file'),
  };
  const store = new Store(project.state);
  const budget = budgetFor(options);
  const id = budget.attempt(() => {
    const state = rawPath(realpathSync.native(makePrivateFolder(project.state)));
    if (!work.files.some((file) => isWithin(withRealParent(file), state))) {
      return saveWork(project.root, work, store, budget, options);
    }
    budget.gap = 'state-folder';
    return undefined;
  });
  const outcome = outcomeOf(id, budget.gap);
  budget.attempt(() => budget.allows(0) && sweep(store, options.limits));
  return outcome;
}

export function budgetFor({ limits, deadline }: SaveOptions): Budget {
  return new Budget(limits.max_megabytes * MEGABYTE, deadline);
}

/** The snapshot's id, which follows from its contents, or undefined if nothing could be saved. */
export function saveWork(
  project: string,
  work: Work,
  store: Store,
  budget: Budget,
  options: SaveOptions,
): string | undefined {
  const repositories = saveRepositories(work.git, store, budget);
  const roots = work.files.map(withRealParent);
  const files = saveFiles(roots.concat(roots.flatMap(journalsOf)), store, budget);
  // Bare folders are worth a snapshot only if they are all that there was.
  const hasFiles = files.some(({ kind }) => kind !== 'folder' || budget.gap === undefined);
  if (!hasFiles && repositories.length === 0) return undefined;

  const saved: Contents = { files, repositories };
  const contents = store.putBlob(Buffer.from(JSON.stringify(saved)));
  const id = digest({ project, contents, whole: budget.gap === undefined }).slice(0, ID_LENGTH);
  const now = Date.now();
  store.record({
    id,
    project,
    savedAt: new Date(now).toISOString(),
    expiresAt: new Date(now + options.limits.keep_days * DAY).toISOString(),
    action: oneLine(options.action, MAX_ACTION_LENGTH),
    session: options.session,
    summary: summarise(saved, project),
    bytes: budget.bytes,
    gap: budget.gap,
    contents,
  });
  return id;
}

function outcomeOf(id: string | undefined, gap: UndoGap | undefined): UndoOutcome {
  const reason = gap ?? 'unreadable';
  if (id === undefined) return { saved: 'nothing', reason, sentence: `Undo will not be possible: ${GAPS[reason]}.` };
  if (gap === undefined) return { saved: 'whole', id, sentence: `Undo will be possible: countersign undo ${id}` };
  const sentence = `Undo will be possible only in part, because ${GAPS[gap]}: countersign undo ${id}`;
  return { saved: 'part', id, reason, sentence };
}

function summarise({ files, repositories }: Contents, project: string): string {
  const names = files.flatMap((entry) => (entry.kind === 'folder' ? [] : [shownPath(entry.path)]));
  const shown = names.map((file) => (isWithin(project, file) ? path.relative(project, file) : file));
  const entries = repositories.flatMap((repository) => repository.entries);
  const countOf = (kind: string): number => entries.filter((entry) => entry.kind === kind).length;
  const parts = [
    names.length > 0 && `${counted(names.length, 'file')} (${listed(shown)})`,
    names.length === 0 && files.length > 0 && counted(files.length, 'empty folder'),
    countOf('staged') > 0 && counted(countOf('staged'), 'staged version'),
    listed(entries.flatMap((entry) => (entry.kind === 'ref' ? [describeRef(entry.ref)] : []))),
    countOf('stash') > 0 && counted(countOf('stash'), 'stash', 'stashes'),
  ];
  return parts.filter(Boolean).join(', ');
}
