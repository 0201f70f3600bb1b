import path from 'node:path';
import { readText } from '../../platform/files.js';
import { PACKAGE_ROOT } from '../../platform/package.js';
import { hookCommand } from '../entry.js';
import { leftAlone, planEdit, readForEdit, type FileEdit } from '../installing/file-edit.js';

const MARK = '// Written by "countersign init".';

/** A host's `plugin.ts`, built into one module that needs nothing else: a plugin that cannot load may be skipped. */
export interface PluginFile {
  host: string;
  file: string;
  /** How to remove it by hand. */
  removal: string;
}

function pluginText({ host, removal }: PluginFile): string {
  const code = readText(path.join(PACKAGE_ROOT, 'dist/lib', `${host}-plugin.mjs`));
  return `${MARK} ${removal}\nconst HOOK_COMMAND = ${JSON.stringify(hookCommand(host, true))};\n\n${code}`;
}

export function pluginStatus(plugin: PluginFile): 'current' | 'outdated' | 'theirs' | 'missing' {
  const text = readForEdit(plugin.file)?.replaceAll('\r\n', '\n').trimStart();
  if (text === undefined) return 'missing';
  if (text === pluginText(plugin)) return 'current';
  return text === '' || text.includes(MARK) ? 'outdated' : 'theirs';
}

export function addPlugin(plugin: PluginFile): FileEdit[] {
  const status = pluginStatus(plugin);
  if (status === 'theirs') throw leftAlone(plugin.file, 'Countersign did not write it', 'Rename it');
  return status === 'current' ? [] : planEdit(plugin.file, () => pluginText(plugin));
}

export function removePlugin(plugin: PluginFile): FileEdit[] {
  return pluginStatus(plugin) === 'theirs' ? [] : planEdit(plugin.file, () => undefined);
}
