import path from 'node:path';
import type { Host } from '../host.js';
import { configFolder } from './plugin.js';
import { inspect, install, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const claudeCode: Host = {
  id: 'claude-code',
  name: 'Claude Code',
  binary: 'claude',
  configFolder,
  install,
  uninstall,
  inspect,
  skillsFolder: (project, scope) =>
    path.join(scope === 'user' ? configFolder() : path.join(project.root, '.claude'), 'skills'),
  transcripts,
  driver: async () => (await import('./driver.js')).claudeCodeDriver,
};
