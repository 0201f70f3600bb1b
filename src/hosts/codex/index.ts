import path from 'node:path';
import type { Host } from '../host.js';
import { TRUST_STEP } from './activation.js';
import { codexHome } from './places.js';
import { inspect, install, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const codex: Host = {
  id: 'codex',
  name: 'Codex CLI',
  binary: 'codex',
  configFolder: codexHome,
  install,
  uninstall,
  inspect,
  // Not the shared .agents folder: a linked worktree needs a .codex folder of its own for the hooks to load.
  skillsFolder: ({ root }, scope) => path.join(scope === 'user' ? codexHome() : path.join(root, '.codex'), 'skills'),
  nextStep: (scope) =>
    `Codex skips new hooks without a word until you ${TRUST_STEP}.${scope === 'project' ? ' Trust the folder too.' : ''}`,
  limits: [
    'Codex shows no hook what the agent types into a running program. Opening a shell needs a yes, but a database client does not.',
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).codexDriver,
};
