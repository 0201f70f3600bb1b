import path from 'node:path';
import { readTextIfPresent } from '../../platform/files.js';
import type { Confinement } from '../../platform/sandbox.js';
import { configFolder, LOCAL_SETTINGS } from './plugin.js';

/** An administrator's settings, which outrank all others. */
const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: String.raw`C:\Program Files\ClaudeCode`,
};

export function managedSettings(): string {
  return path.join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json');
}

/** In rising order of precedence. `inherited` is the local file of a linked worktree's main checkout. */
export function settingsFiles(project: string, inherited?: string): string[] {
  const own = [
    path.join(project, '.claude/settings.json'),
    ...(inherited ? [inherited] : []),
    path.join(project, LOCAL_SETTINGS),
  ];
  return [...new Set([path.join(configFolder(), 'settings.json'), ...own, managedSettings()])];
}

/** Hooks run outside the host's Bash sandbox, and the host offers no way into it. */
export function sandboxOf(project: string): Confinement {
  const isEnabled = settingsFiles(project)
    .map(sandboxSetting)
    .findLast((setting) => typeof setting === 'boolean');
  return isEnabled ? 'unreachable' : undefined;
}

function sandboxSetting(file: string): unknown {
  try {
    return (JSON.parse(readTextIfPresent(file) ?? '{}') as { sandbox?: { enabled?: unknown } }).sandbox?.enabled;
  } catch {
    // The host ignores a file that it cannot read.
    return undefined;
  }
}
