import { listSnapshots, restoreSnapshot, type Restoration, type UndoSnapshot } from '../guard/undo/index.js';
import { TERMINAL_LEDGER } from '../ledger/layout.js';
import { recordAndSign } from '../ledger/write.js';
import { accountName } from '../platform/account.js';
import { findProject, projectAt } from '../platform/project.js';
import { enforcedPolicy } from '../policy/load.js';
import type { FolderOptions, ProjectOptions } from './policy.js';

/** The work that was saved before an action could destroy it, newest first. With `all`, that of every project. */
export function savedWork({ cwd, all }: FolderOptions & { all?: boolean } = {}): UndoSnapshot[] {
  return listSnapshots(all ? undefined : projectAt(cwd));
}

/** Restores the snapshot whose id starts with `id`, after saving what that replaces. If it throws a refusal, nothing has changed. */
export function undo(id: string, { cwd, policy }: ProjectOptions = {}): Restoration {
  const restoration = restoreSnapshot(id, (policy ?? enforcedPolicy(projectAt(cwd)).policy).undo);
  const { id: snapshot, project } = restoration.snapshot;
  recordAndSign(findProject(project), TERMINAL_LEDGER, { type: 'undo', snapshot, by: accountName() });
  return restoration;
}
