import { existsSync } from 'node:fs';
import { CountersignError } from '../../core/errors.js';
import { listed } from '../../core/text.js';
import { isWithin } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { newestFirst, Store, type UndoSnapshot } from './store.js';

/**
 * Newest first; without a project, those of every project. Deleting a `.git` or a folder changes which project
 * a person is in, so a project's list includes the projects around it, those inside it, and those that are gone.
 */
export function listSnapshots(project?: Project): UndoSnapshot[] {
  const isRelated = ({ project: root }: UndoSnapshot): boolean =>
    !project || isWithin(root, project.root) || isWithin(project.root, root) || !existsSync(root);
  return Store.all()
    .flatMap((store) => store.snapshots())
    .filter(isRelated)
    .sort(newestFirst);
}

/** The one snapshot, of any project, whose id starts with `prefix`. */
export function findSnapshot(prefix: string): { store: Store; snapshot: UndoSnapshot } {
  const matches = Store.all()
    .flatMap((store) => store.ids().map((id) => ({ store, id })))
    .filter(({ id }) => prefix !== '' && id.startsWith(prefix.toLowerCase()));
  if (matches.length > 1) {
    const ids = listed(matches.map(({ id }) => id));
    throw new CountersignError('bad-input', `Several snapshots start with "${prefix}": ${ids}. Give more of the id.`);
  }
  const [match] = matches;
  const snapshot = match?.store.snapshot(match.id);
  if (match && snapshot) return { store: match.store, snapshot };
  throw new CountersignError(
    'bad-input',
    `No snapshot starts with "${prefix}". It may have expired; \`countersign undo --all\` lists what is kept.`,
  );
}
