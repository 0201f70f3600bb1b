import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { ifPresent, readTextIfPresent } from '../../platform/files.js';
import { PACKAGE_ROOT } from '../../platform/package.js';

export function configFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude');
}

export const LOCAL_SETTINGS = '.claude/settings.local.json';

/** As a shell line, or as the argument list that Windows gets. */
const LAUNCHER_ENTRY = /countersign'? hook claude-code |countersign\.cjs",\s*"hook"/;

/** Whether this is the plugin's hook, and `init` has installed another that gets the same event. Both would ask. */
export function isSpareHook({ CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: project }: NodeJS.ProcessEnv): boolean {
  if (!plugin || !project || ifPresent(() => realpathSync(plugin)) !== PACKAGE_ROOT) return false;
  return [path.join(configFolder(), 'settings.json'), path.join(project, LOCAL_SETTINGS)].some((file) =>
    LAUNCHER_ENTRY.test(readTextIfPresent(file) ?? ''),
  );
}
