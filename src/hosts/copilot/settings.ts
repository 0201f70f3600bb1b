import path from 'node:path';
import { isWithin, realLocation } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import type { Installation, Scope } from '../host.js';
import { keepOutOfGit, type FileEdit } from '../installing/file-edit.js';
import { perEvent } from '../installing/hook-groups.js';
import { addEntries, removeEntries } from '../installing/hook-lists.js';
import { examineSettings, newInspection, outdatedHooks, type Inspection } from '../installing/inspection.js';
import { hookPowerShellLine } from '../installing/powershell-line.js';
import { hookShellLine } from '../runtime.js';
import { configFolder } from './log.js';

/** Seconds. Those that may check claims are above the largest inline budget that a policy may set. */
const TIMEOUTS: Record<string, number> = {
  sessionStart: 60,
  userPromptSubmitted: 60,
  preToolUse: 600,
  postToolUse: 30,
  postToolUseFailure: 30,
  agentStop: 600,
  sessionEnd: 10,
};

/** The project's files in which `disableAllHooks` switches off the user's hooks too. */
const PROJECT_SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];

export function scopeFolder(project: Project, scope: Scope): string {
  return scope === 'user' ? configFolder() : path.join(project.root, '.github');
}

function hooksFile(project: Project, scope: Scope): string {
  return path.join(scopeFolder(project, scope), 'hooks/countersign.json');
}

/** It names its event, so that even a payload that cannot be read gets the right kind of answer. */
function entryFor(event: string, timeoutSec: number): object {
  const words = ['copilot', event === 'preToolUse', event] as const;
  const line =
    process.platform === 'win32' ? { powershell: hookPowerShellLine(...words) } : { bash: hookShellLine(...words) };
  return { type: 'command', ...line, timeoutSec };
}

function updates(file: string): FileEdit[] {
  return addEntries(file, perEvent(TIMEOUTS, entryFor));
}

export function install(project: Project, scope: Scope): FileEdit[] {
  const file = hooksFile(project, scope);
  return [...(scope === 'project' ? keepOutOfGit(project, file) : []), ...updates(file)];
}

export function uninstall(project: Project, scope: Scope): FileEdit[] {
  const emptyFolders = scope === 'project' ? 2 : 1;
  return removeEntries(hooksFile(project, scope)).map((edit) => ({ ...edit, emptyFolders }));
}

export function inspect(project: Project): Installation {
  const found = newInspection();
  for (const scope of ['user', 'project'] as const) {
    const file = hooksFile(project, scope);
    examineSettings(found, file, (settings) => {
      if (removeEntries(file).length === 0) return;
      found.files.push(file);
      found.configuration[file] = settings.get([]);
      if (updates(file).length > 0) found.faults.push(outdatedHooks(file, 'copilot', scope));
    });
  }
  if (found.files.length === 0) return found;
  noteSwitchesOff(found, project);
  // The user's hooks run in any folder.
  if (!found.files.includes(hooksFile(project, 'user'))) noteMissingTrust(found, project);
  return found;
}

function noteSwitchesOff(found: Inspection, { root }: Project): void {
  const inProject = PROJECT_SETTINGS.map((name) => path.join(root, name));
  for (const file of [...found.files, path.join(configFolder(), 'settings.json'), ...inProject]) {
    examineSettings(found, file, (settings) => {
      if (settings.get(['disableAllHooks']) !== true) return;
      found.configuration[`${file} disables hooks`] = true;
      found.obstacles.push(`"disableAllHooks" in ${file} switches Copilot CLI's hooks off. Remove that setting.`);
    });
  }
}

function noteMissingTrust(found: Inspection, { root }: Project): void {
  const covers = (folder: unknown): boolean => typeof folder === 'string' && isWithin(realLocation(folder), root);
  examineSettings(found, path.join(configFolder(), 'config.json'), (settings) => {
    if (process.env.COPILOT_ALLOW_ALL === 'true' || settings.list(['trustedFolders']).some(covers)) return;
    found.obstacles.push(
      `Copilot CLI skips this project's hooks until you trust ${root}. Start copilot there and have it remember the folder.`,
    );
  });
}
