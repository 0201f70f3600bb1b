import type { Host } from '../host.js';
import { installerOf } from '../installing/hook-file.js';
import { configFolder } from './places.js';
import { HOOKS, inspect } from './settings.js';
import { transcripts } from './transcript.js';

export const gemini: Host = {
  ...installerOf(HOOKS),
  binary: 'gemini',
  configFolder,
  projectFolder: '.gemini',
  inspect,
  nextStep: (scope) =>
    scope === 'project'
      ? "Start Gemini CLI in the project's top folder, because it reads these settings nowhere else. With --user, any folder will do."
      : undefined,
  limits: [
    'With --acp, as editors start it, Gemini CLI runs no tool hooks, so nothing is guarded there.',
    "A project's hooks are skipped with --skip-trust, and when Gemini CLI starts in a subfolder.",
  ],
  transcripts,
  driver: async () => (await import('./driver.js')).geminiDriver,
};
