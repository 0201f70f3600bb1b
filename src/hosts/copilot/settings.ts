import path from 'node:path';
import { isWithin, realLocation } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { hookPowerShellLine, hookShellLine, type EntryTerms } from '../entry.js';
import type { Installation } from '../host.js';
import { examineHookFiles, TIME_FOR_CHECKS, type HookFile } from '../installing/hook-file.js';
import { examineSettings, nothingFound } from '../installing/inspection.js';
import { configFolder } from './log.js';

/** The project's files in which `disableAllHooks` switches off the user's hooks too. */
const PROJECT_SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];

export const HOOKS: HookFile = {
  host: { id: 'copilot', name: 'Copilot CLI' },
  path: ({ root }, scope) =>
    path.join(scope === 'user' ? configFolder() : path.join(root, '.github'), 'hooks/countersign.json'),
  timeouts: {
    sessionStart: 60,
    userPromptSubmitted: 60,
    // Autopilot makes its claims in a tool call.
    preToolUse: TIME_FOR_CHECKS,
    postToolUse: 30,
    postToolUseFailure: 30,
    agentStop: TIME_FOR_CHECKS,
    sessionEnd: 10,
  },
  itemFor(event, timeoutSec) {
    // It names its event, so that even a payload that cannot be read gets the right kind of answer.
    const terms: EntryTerms = ['copilot', event === 'preToolUse', event];
    const line =
      process.platform === 'win32' ? { powershell: hookPowerShellLine(...terms) } : { bash: hookShellLine(...terms) };
    return { type: 'command', ...line, timeoutSec };
  },
  version: 1,
};

export function inspect(project: Project): Installation {
  const found = nothingFound();
  const installed = examineHookFiles(found, HOOKS, project);
  if (installed.size === 0) return found;
  noteSwitchesOff(found, project);
  // The user's hooks run in any folder.
  if (!installed.has('user')) noteMissingTrust(found, project);
  return found;
}

function noteSwitchesOff(found: Installation, { root }: Project): void {
  const inProject = PROJECT_SETTINGS.map((name) => path.join(root, name));
  for (const file of [...found.files, path.join(configFolder(), 'settings.json'), ...inProject]) {
    examineSettings(found, file, (settings) => {
      if (settings.get(['disableAllHooks']) !== true) return;
      found.obstacles.push(`"disableAllHooks" in ${file} switches Copilot CLI's hooks off. Remove that setting.`);
    });
  }
}

function noteMissingTrust(found: Installation, { root }: Project): void {
  const covers = (folder: unknown): boolean => typeof folder === 'string' && isWithin(realLocation(folder), root);
  examineSettings(found, path.join(configFolder(), 'config.json'), (settings) => {
    if (process.env.COPILOT_ALLOW_ALL === 'true' || settings.list(['trustedFolders']).some(covers)) return;
    found.obstacles.push(
      `Copilot CLI skips this project's hooks until you trust ${root}. Start copilot there and have it remember the folder.`,
    );
  });
}
