import path from 'node:path';
import type { Host } from '../host.js';
import { configFolder } from './log.js';
import { inspect, install, scopeFolder, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const copilot: Host = {
  id: 'copilot',
  name: 'Copilot CLI',
  binary: 'copilot',
  configFolder,
  install,
  uninstall,
  inspect,
  skillsFolder: (project, scope) => path.join(scopeFolder(project, scope), 'skills'),
  nextStep: () => 'Start a new Copilot CLI session, because a running one does not load the hooks.',
  limits: [
    "In a folder that it does not trust, copilot -p skips the project's hooks without a word. The user's hooks still run.",
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).copilotDriver,
};
