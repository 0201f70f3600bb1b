import path from 'node:path';
import type { Host } from '../host.js';
import { configFolder, inspect, install, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const deepSeekHarness: Host = {
  id: 'deepseek-harness',
  name: 'DeepSeek Harness',
  binary: 'dsh',
  configFolder,
  install,
  uninstall,
  inspect,
  skillsFolder: (project, scope) =>
    path.join(scope === 'user' ? configFolder() : path.join(project.root, '.dsh'), 'skills'),
  limits: ['Notices for you appear in the terminal that started dsh, and not in its web interface.'],
  transcripts,
  driver: async () => (await import('./driver.js')).deepSeekDriver,
};
