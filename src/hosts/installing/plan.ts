import { existsSync } from 'node:fs';
import { isCountersignError } from '../../core/errors.js';
import { findOnPath } from '../../platform/launcher.js';
import type { Project } from '../../platform/project.js';
import type { Host, Scope } from '../host.js';
import { HOSTS } from '../registry.js';
import { applyEdit, checkWritable, type FileEdit } from './file-edit.js';
import { checkExcludable, exclude, ignoreOutsideGit, stopExcluding, stopIgnoring } from './git-exclude.js';
import { backToOriginal, noteOriginal } from './originals.js';
import { addSkill, isOurSkill, removeSkill, skillFile } from './skill.js';

/** Everything is planned before anything is written, so that a refusal leaves no half of an install. */
export interface Plan {
  hosts: Host[];
  edits: FileEdit[];
  /** Hosts whose settings could not be changed. They do not hold up the others. */
  refused: { host: Host; reason: string }[];
}

/** Those on this machine, and those whose hooks are already installed and may need an update. */
export function findHosts(project: Project): Host[] {
  const isOnMachine = (host: Host): boolean => findOnPath(host.binary) !== undefined || existsSync(host.configFolder());
  return HOSTS.filter((host) => isOnMachine(host) || host.inspect(project).files.length > 0);
}

export function planInstall(hosts: readonly Host[], project: Project, scope: Scope): Plan {
  const plan = planEach(hosts, (host) => {
    if (scope === 'project') checkExcludable(project, host.hookFile(project, scope));
    return [...host.install(project, scope), ...addSkill(skillFile(host, project, scope))];
  });
  if (scope === 'user') return plan;
  const skills = plan.hosts.map((host) => skillFile(host, project, scope)).filter(isOurSkill);
  const files = [...plan.hosts.map((host) => host.hookFile(project, scope)), ...skills];
  const ignores = plan.hosts.flatMap((host) => ignoreOutsideGit(host.hookFile(project, scope)));
  return { ...plan, edits: [...exclude(project, files), ...ignores, ...plan.edits] };
}

/** Applies a plan from `planInstall`, and notes what `planUninstall` needs to give back each file's very bytes. */
export function applyInstall({ hosts, edits }: Plan, project: Project, scope: Scope): void {
  const removals = (): FileEdit[] => planRemoval(hosts, project, scope).edits;
  // The text of a file that holds an earlier install is not its original.
  const updated = new Set(removals().map(({ file }) => file));
  edits.forEach(applyEdit);
  for (const removal of removals()) {
    const edit = edits.find(({ file }) => file === removal.file);
    if (edit && !updated.has(edit.file)) noteOriginal(removal, edit.before);
  }
}

export function planUninstall(hosts: readonly Host[], project: Project, scope: Scope): Plan {
  const plan = planRemoval(hosts, project, scope);
  return { ...plan, edits: plan.edits.map(backToOriginal) };
}

function planRemoval(hosts: readonly Host[], project: Project, scope: Scope): Plan {
  // Hosts share a skill where the person has linked one's folder to another's.
  const staying = HOSTS.filter((host) => !hosts.includes(host) && hasHooks(host, project, scope));
  const stillNeeded = staying.map((host) => skillFile(host, project, scope));
  const spareSkill = (host: Host): string[] =>
    [skillFile(host, project, scope)].filter((file) => !stillNeeded.includes(file));
  const plan = planEach(hosts, (host) => [...host.uninstall(project, scope), ...spareSkill(host).flatMap(removeSkill)]);
  if (scope === 'user') return plan;
  const files = plan.hosts.flatMap((host) => [host.hookFile(project, scope), ...spareSkill(host)]);
  // First, so that a folder is empty once its hook file has gone.
  const ignores = plan.hosts.flatMap((host) => stopIgnoring(host.hookFile(project, scope)));
  return { ...plan, edits: [...ignores, ...plan.edits, ...stopExcluding(project, files)] };
}

export function hasHooks(host: Host, project: Project, scope: Scope): boolean {
  try {
    return host.uninstall(project, scope).length > 0;
  } catch (error) {
    // A host cannot read a broken settings file either.
    if (isCountersignError(error)) return false;
    throw error;
  }
}

function planEach(hosts: readonly Host[], editsFor: (host: Host) => FileEdit[]): Plan {
  const plan: Plan = { hosts: [], edits: [], refused: [] };
  for (const host of hosts) {
    try {
      const edits = editsFor(host).filter(({ file }) => !plan.edits.some((planned) => planned.file === file));
      edits.forEach(checkWritable);
      plan.edits.push(...edits);
      plan.hosts.push(host);
    } catch (error) {
      if (!isCountersignError(error) || hosts.length === 1) throw error;
      plan.refused.push({ host, reason: error.message });
    }
  }
  return plan;
}
