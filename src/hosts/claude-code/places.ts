import { homedir } from 'node:os';
import path from 'node:path';
import { listFolder } from '../../platform/files.js';
import { findProject, mainCheckoutOf, type Project } from '../../platform/project.js';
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
export function hookFile({ root }: Project, scope: Scope): string {
  return scope === 'user' ? path.join(configFolder(), 'settings.json') : path.join(root, '.claude/settings.local.json');
}

/** Every file that a session which starts in `folder` reads, in rising order of precedence. */
export function settingsFiles(folder: string): SettingsFile[] {
  const project = findProject(folder);
  const main = mainCheckoutOf(project);
  const files: SettingsFile[] = [
    { level: 'user', file: hookFile(project, 'user') },
    { level: 'shared', file: path.join(folder, '.claude/settings.json') },
    ...(main ? [{ level: 'inherited', file: hookFile(main, 'project') } as const] : []),
    // From a subfolder too, the host reads the one at the top of the work tree.
    { level: 'local', file: hookFile(project, 'project') },
    ...managedFiles().map((file) => ({ level: 'managed', file }) as const),
  ];
  // In the home folder, the project's shared file is the user's.
  return files.filter(({ level, file }) => level !== 'shared' || file !== hookFile(project, 'user'));
}

function managedFiles(): string[] {
  const base = path.join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings');
  const dropIns = listFolder(`${base}.d`).filter((name) => name.endsWith('.json'));
  return [`${base}.json`, ...dropIns.sort().map((name) => path.join(`${base}.d`, name))];
}
