import type { Host } from '../host.js';
import { installerOf } from '../installing/hook-file.js';
import { configFolder } from './log.js';
import { HOOKS, inspect } from './settings.js';
import { transcripts } from './transcript.js';

export const copilot: Host = {
  ...installerOf(HOOKS),
  binary: 'copilot',
  configFolder,
  projectFolder: '.github',
  inspect,
  nextStep: () => 'Start a new Copilot CLI session, because a running one does not load the hooks.',
  limits: [
    "In a folder that it does not trust, copilot -p skips the project's hooks without a word. The user's hooks still run.",
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).copilotDriver,
};
