import { isCountersignError } from '../../core/errors.js';
import type { Project } from '../../platform/project.js';
import { isOnMachine, type Host, type Scope } from '../host.js';
import { HOSTS } from '../registry.js';
import { mergeEdits, type FileEdit } from './file-edit.js';
import { addSkill, removeSkill, skillFile } from './skill.js';

/** Everything is planned before anything is written, so that a refusal leaves no half of an install. */
export interface Plan {
  hosts: Host[];
  edits: FileEdit[];
  /** Hosts whose settings could not be changed. They do not hold up the others. */
  refused: { host: Host; reason: string }[];
}

/** Those on this machine, and those whose hooks are already installed and may need an update. */
export function findHosts(project: Project): Host[] {
  return HOSTS.filter((host) => isOnMachine(host) || host.inspect(project).files.length > 0);
}

export function planInstall(hosts: readonly Host[], project: Project, scope: Scope): Plan {
  return planEach(hosts, (host) => [
    ...host.install(project, scope),
    ...addSkill(project, skillFile(host, project, scope), scope),
  ]);
}

export function planUninstall(hosts: readonly Host[], project: Project, scope: Scope): Plan {
  const staying = HOSTS.filter((host) => !hosts.includes(host) && hasHooks(host, project, scope));
  const stillNeeded = new Set(staying.map((host) => skillFile(host, project, scope)));
  return planEach(hosts, (host) => {
    const skill = skillFile(host, project, scope);
    return [...host.uninstall(project, scope), ...(stillNeeded.has(skill) ? [] : removeSkill(project, skill))];
  });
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
      plan.edits = mergeEdits([...plan.edits, ...editsFor(host)]);
      plan.hosts.push(host);
    } catch (error) {
      if (!isCountersignError(error) || hosts.length === 1) throw error;
      plan.refused.push({ host, reason: error.message });
    }
  }
  return plan;
}
