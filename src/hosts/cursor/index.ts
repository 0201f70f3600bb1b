import path from 'node:path';
import { CountersignError } from '../../core/errors.js';
import type { Project } from '../../platform/project.js';
import type { Host, Installation, Scope } from '../host.js';
import { isLink, keepOutOfGit, readForEdit, withoutByteOrderMark, type FileEdit } from '../installing/file-edit.js';
import { perEvent } from '../installing/hook-groups.js';
import { addEntries, removeEntries } from '../installing/hook-lists.js';
import { newInspection, noteFailure, outdatedHooks } from '../installing/inspection.js';
import { hookShellLine } from '../runtime.js';
import { configFolder, GATE, hooksFile, launcherWords, readHooks } from './hooks-file.js';

/**
 * Seconds. The one for `stop` is above the largest inline budget that a policy may set.
 * `beforeShellExecution` and `beforeMCPExecution` are left alone: they answer for the user's own approval of a call.
 */
const TIMEOUTS: Record<string, number> = {
  sessionStart: 60,
  beforeSubmitPrompt: 60,
  [GATE]: 60,
  postToolUse: 30,
  postToolUseFailure: 30,
  afterShellExecution: 30,
  afterAgentResponse: 30,
  stop: 600,
  sessionEnd: 10,
};

/** It has no transcript reader: its transcripts do not show whether a call ran, or how it ended. */
export const cursor: Host = {
  id: 'cursor',
  name: 'Cursor',
  binary: 'cursor-agent',
  configFolder,
  install,
  uninstall: (project, scope) => removeEntries(fileIn(project, scope)),
  inspect,
  skillsFolder: (project, scope) => path.join(path.dirname(fileIn(project, scope)), 'skills'),
  nextStep: (scope) =>
    `${scope === 'project' ? 'Trust this workspace if it asks. ' : ''}Have its agent run one command, then check with: countersign doctor`,
  limits: [
    '`cursor-agent --print` fires no stop hook, so claims are not checked there.',
    'It shows no notices from hooks. `countersign log` lists what is unproven.',
  ],
};

function fileIn(project: Project, scope: Scope): string {
  return hooksFile(scope === 'user' ? undefined : project.root);
}

function entryFor(event: string, timeout: number, scope: Scope): object {
  const command =
    process.platform === 'win32'
      ? `${launcherWords()} hook cursor ${scope}`
      : hookShellLine('cursor', event === GATE, scope);
  return { command, timeout, ...(event === GATE && { failClosed: true }) };
}

function updates(project: Project, scope: Scope): FileEdit[] {
  const entries = perEvent(TIMEOUTS, (event, timeout) => entryFor(event, timeout, scope));
  return addEntries(fileIn(project, scope), entries).map(withoutByteOrderMark);
}

function install(project: Project, scope: Scope): FileEdit[] {
  const file = fileIn(project, scope);
  if (isLink(file))
    throw new CountersignError(
      'refused',
      `Cursor ignores ${file}, because it is a symbolic link. Replace it with a copy and try again.`,
    );
  return [...(scope === 'project' ? keepOutOfGit(project, file) : []), ...updates(project, scope)];
}

function inspect(project: Project): Installation {
  const found = newInspection();
  for (const scope of ['user', 'project'] as const) {
    const file = fileIn(project, scope);
    noteFailure(found, () => {
      if (found.files.includes(file) || removeEntries(file).length === 0) return;
      found.files.push(file);
      found.configuration[file] = readForEdit(file);
      if (updates(project, scope).length > 0) found.faults.push(outdatedHooks(file, 'cursor', scope));
      const read = readHooks(file);
      if ('ignored' in read) found.obstacles.push(`Cursor ignores all of ${file}, because ${read.ignored}. Fix that.`);
    });
  }
  return found;
}
