import { homedir } from 'node:os';
import path from 'node:path';
import type { Scope } from '../host.js';

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

export function configFolder(): string {
  return path.join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

export function settingsFile({ root }: { root: string }, scope: Scope): string {
  return path.join(scope === 'user' ? configFolder() : path.join(root, '.gemini'), 'settings.json');
}

export function systemFile(): string {
  const folder = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';
  return process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(folder, 'settings.json');
}

/** In rising order of precedence. */
export function settingsFiles(root: string): string[] {
  return [...new Set([settingsFile({ root }, 'user'), settingsFile({ root }, 'project'), systemFile()])];
}
