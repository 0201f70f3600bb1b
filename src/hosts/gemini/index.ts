import path from 'node:path';
import type { Host } from '../host.js';
import { configFolder, inspect, install, scopeFolder, uninstall } from './settings.js';
import { transcripts } from './transcript.js';

export const gemini: Host = {
  id: 'gemini',
  name: 'Gemini CLI',
  binary: 'gemini',
  configFolder,
  install,
  uninstall,
  inspect,
  skillsFolder: (project, scope) => path.join(scopeFolder(project, scope), 'skills'),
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
