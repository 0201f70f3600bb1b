import type { Host } from '../host.js';
import { installerOf } from '../installing/hook-file.js';
import { configFolder } from './places.js';
import { HOOKS, inspect } from './settings.js';
import { transcripts } from './transcript.js';

export const claudeCode: Host = {
  ...installerOf(HOOKS),
  binary: 'claude',
  configFolder,
  projectFolder: '.claude',
  inspect,
  transcripts,
  driver: async () => (await import('./driver.js')).claudeCodeDriver,
};
