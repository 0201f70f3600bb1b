import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import type { Policy } from '../../policy/schema.js';
import { GAPS } from './budget.js';
import { findSnapshot } from './find.js';
import type { Report } from './report.js';
import { planFiles, restoreFiles } from './restore-files.js';
import { displacedInRepository, restoreRepository } from './restore-git.js';
import { budgetFor, saveWork, type Work } from './save.js';
import { blobsOf, type Store, type UndoSnapshot } from './store.js';

export interface Restoration extends Report {
  snapshot: UndoSnapshot;
  /** The id of the snapshot that holds what this restore replaced. */
  replaced?: string;
}

/** Restores the snapshot whose id starts with `idPrefix`. If it refuses, nothing has changed. */
export function restoreSnapshot(idPrefix: string, limits: Policy['undo']): Restoration {
  const { store, snapshot } = findSnapshot(idPrefix);
  const contents = store.contents(snapshot);
  // Reading a blob checks it, so damage shows before anything is replaced.
  for (const name of new Set(blobsOf(contents))) store.blob(name);

  const report: Report = { files: [], git: [], failed: [] };
  const plan = planFiles(contents.files, snapshot.gap === undefined, report);
  const newer = { files: plan.displaced, git: contents.repositories.flatMap(displacedInRepository) };
  const replaced = saveNewerWork(newer, snapshot, store, limits);

  // Uncommitted files go on top of the commits that they were made on, unless they bring the repository back.
  const bringsRepository = plan.entries.some((entry) => path.basename(entry.path) === '.git');
  if (bringsRepository) restoreFiles(plan, store, report);
  for (const repository of contents.repositories) restoreRepository(repository, snapshot.id, store, report);
  if (!bringsRepository) restoreFiles(plan, store, report);
  return { snapshot, replaced, ...report };
}

function saveNewerWork(work: Work, restored: UndoSnapshot, store: Store, limits: Policy['undo']): string | undefined {
  if (work.files.length === 0 && work.git.length === 0) return undefined;
  const options = { action: `countersign undo ${restored.id}`, limits };
  const budget = budgetFor(options);
  const id = budget.attempt(() => saveWork(restored.project, work, store, budget, options));
  if (budget.gap === undefined) return id;
  if (id !== undefined && id !== restored.id) store.remove(id);
  throw new CountersignError(
    'refused',
    `Nothing was restored. It would replace newer work, which could not be saved first: ${GAPS[budget.gap]}. ` +
      'Move that work away and try again.',
  );
}
