import { homedir } from 'node:os';
import path from 'node:path';
import { listFolder } from '../../platform/files.js';
import { findProject, mainCheckoutOf } from '../../platform/project.js';
import type { Scope } from '../host.js';

/** An administrator's settings, which outrank all others. */
const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: String.raw`C:\Program Files\ClaudeCode`,
};

export interface SettingsFile {
  file: string;
  /** `shared` is the project's committed file, and `inherited` the local one of a linked worktree's main checkout. */
  level: 'user' | 'shared' | 'inherited' | 'local' | 'managed';
}

export function configFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude');
}

/** The file that `init` writes. */
export function hookFile({ root }: { root: string }, scope: Scope): string {
  return scope === 'user' ? path.join(configFolder(), 'settings.json') : path.join(root, '.claude/settings.local.json');
}

/** Every file that a session in the folder `root` reads, in rising order of precedence. */
export function settingsFiles(root: string): SettingsFile[] {
  const main = mainCheckoutOf(findProject(root));
  const files: SettingsFile[] = [
    { level: 'user', file: hookFile({ root }, 'user') },
    { level: 'shared', file: path.join(root, '.claude/settings.json') },
    ...(main ? [{ level: 'inherited', file: hookFile(main, 'project') } as const] : []),
    { level: 'local', file: hookFile({ root }, 'project') },
    ...managedFiles().map((file) => ({ level: 'managed', file }) as const),
  ];
  // In the home folder, the project's shared file is the user's.
  return files.filter(({ level, file }) => level !== 'shared' || file !== hookFile({ root }, 'user'));
}

function managedFiles(): string[] {
  const base = path.join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings');
  const dropIns = listFolder(`${base}.d`).filter((name) => name.endsWith('.json'));
  return [`${base}.json`, ...dropIns.sort().map((name) => path.join(`${base}.d`, name))];
}
