import { realpathSync, rmSync } from 'node:fs';
import path from 'node:path';
import { ifPresent, readObject } from '../../platform/files.js';
import { PACKAGE_ROOT } from '../../platform/package.js';
import { findProject, type Project } from '../../platform/project.js';
import { readStored, writeStored } from '../../platform/stored.js';
import { handlersFor, isOurs } from '../entry.js';
import { settingsFiles } from './places.js';

const NOTE_VERSION = 1;

function isPluginHook({ CLAUDE_PLUGIN_ROOT: plugin }: NodeJS.ProcessEnv): boolean {
  return plugin !== undefined && ifPresent(() => realpathSync(plugin)) === PACKAGE_ROOT;
}

/** Whether this is the plugin's hook, and `init` has installed another that gets the same event. Both would ask. */
export function isSpareHook(event: string, env: NodeJS.ProcessEnv): boolean {
  const project = env.CLAUDE_PROJECT_DIR;
  if (!project || !isPluginHook(env)) return false;
  return settingsFiles(project).some(({ file }) => handlersFor(event, readObject(file)).some(isOurs));
}

/** `--plugin-dir` leaves no trace in the host's settings, so each session's start notes where its hooks came from. */
export function notePlugin(projectFolder: string, env: NodeJS.ProcessEnv): void {
  const file = noteFile(findProject(projectFolder));
  if (isPluginHook(env)) writeStored(file, NOTE_VERSION, { folder: PACKAGE_ROOT });
  else rmSync(file, { force: true });
}

/** The plugin's folder, if the project's latest session got its hooks from there. */
export function pluginLastUsed(project: Project): string | undefined {
  return readStored<{ folder: string }>(noteFile(project), NOTE_VERSION)?.folder;
}

function noteFile({ state }: Project): string {
  return path.join(state, 'claude-code-plugin.json');
}
