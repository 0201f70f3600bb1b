import type { Host } from '../host.js';
import { installerOf } from '../installing/hook-file.js';
import { TRUST_STEP } from './activation.js';
import { codexHome } from './places.js';
import { HOOKS, inspect } from './settings.js';
import { transcripts } from './transcript.js';

export const codex: Host = {
  ...installerOf(HOOKS),
  binary: 'codex',
  configFolder: codexHome,
  // The skill does not go to the shared .agents folder: a linked worktree needs a .codex folder for the hooks to load.
  projectFolder: '.codex',
  inspect,
  nextStep: (scope) =>
    `Codex skips new hooks without a word until you ${TRUST_STEP}.${scope === 'project' ? ' Trust the folder too.' : ''}`,
  limits: [
    'Codex shows no hook what the agent types into a running program. Opening a shell needs a yes, but a database client does not.',
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).codexDriver,
};
