import { existsSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { isWithin } from '../platform/files.js';
import type { Consequence, Target } from './consequence.js';
import { isByProduct, isOutput } from './world/names.js';
import { isDeclaredRebuildable } from './world/risk.js';
import type { Simulation } from './world/simulation.js';

/** The local paths that a consequence changes, less those that are nobody's work. */
export function pathsChangedBy(simulation: Simulation, consequence: Consequence): string[] {
  // A project's own script is taken to know where it writes.
  const isTold = ({ form }: Target): boolean => form === 'exact' || !simulation.actor.stored;
  return targetsOf(consequence)
    .map((target) =>
      consequence.kind === 'write' && target.form === 'exact' ? throughLink(simulation, target) : target,
    )
    .filter((target) => target.place === undefined && isTold(target) && !isNobodysWork(simulation, target))
    .map((target) => target.path);
}

function targetsOf(consequence: Consequence): Target[] {
  switch (consequence.kind) {
    case 'write':
    case 'delete':
    case 'move':
    case 'permissions':
      // Each match of a wildcard is a consequence of its own.
      return consequence.target.form === 'wildcard' ? [] : [consequence.target];
    case 'discard':
    case 'set-aside': {
      const entries = [...(consequence.repository?.status.values() ?? [])];
      return entries.filter(consequence.select).map((entry) => ({ path: entry.path, form: 'exact' }));
    }
    case 'switch-branch':
      return [{ path: consequence.folder, form: 'exact' }];
    default:
      return [];
  }
}

/** A link that is left in a written path leads to no file yet, and the write would create that file. */
function throughLink({ disk }: Simulation, target: Target): Target {
  const { path: file } = target;
  const leadsNowhere = disk.stat(file)?.isSymbolicLink() && !existsSync(file);
  return leadsNowhere
    ? { ...target, path: disk.realPath(path.resolve(path.dirname(file), readlinkSync(file))) }
    : target;
}

/** A device, a temporary file, or output that git ignores and a tool makes again. */
function isNobodysWork(simulation: Simulation, target: Target): boolean {
  const { places } = simulation;
  const { path: file } = target;
  if (isWithin('/dev', file) || places.isScratch(target)) return true;
  const root = path.isAbsolute(file) ? simulation.workTreeOf(file) : undefined;
  if (root === undefined) return false;
  const relative = path.relative(root, file);
  const isRebuildable = isByProduct(relative) || isOutput(relative, true) || isDeclaredRebuildable(simulation, file);
  if (!isRebuildable && !simulation.actor.stored) return false;
  // A pattern such as `dist/` matches a folder that is not there yet only with its slash.
  const names = simulation.disk.stat(file) ? [relative] : [relative, `${relative}/`];
  return simulation.repositoryAt(root).git.ask(['check-ignore', '--', ...names]) !== undefined;
}
