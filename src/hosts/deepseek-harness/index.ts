import type { Host } from '../host.js';
import { configFolder, inspect, install, patchFile, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const deepSeekHarness: Host = {
  id: 'deepseek-harness',
  name: 'DeepSeek Harness',
  binary: 'dsh',
  configFolder,
  projectFolder: '.dsh',
  hookFile: patchFile,
  install,
  uninstall,
  inspect,
  limits: ['Notices for you appear in the terminal that started dsh, and not in its web interface.'],
  transcripts,
  driver: async () => (await import('./driver.js')).deepSeekDriver,
};
