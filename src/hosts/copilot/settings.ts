import { realpathSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/errors.js';
import { ifPresent, isWithin } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { isLink, keepOutOfGit, planEdit, readForEdit, type FileEdit } from '../file-edit.js';
import { isOurs } from '../hook-groups.js';
import type { Installation, Scope } from '../host.js';
import { isObject, JsonSettings } from '../json-settings.js';
import { hookPowerShellLine } from '../powershell-line.js';
import { hookShellLine } from '../runtime.js';
import { configFolder } from './log.js';

/** Seconds. Those that may check claims are above the largest inline budget that a policy may set. */
const TIMEOUTS: Record<string, number> = {
  sessionStart: 60,
  userPromptSubmitted: 60,
  preToolUse: 600,
  postToolUse: 30,
  postToolUseFailure: 30,
  agentStop: 600,
  sessionEnd: 10,
};

/** The project's files in which `disableAllHooks` switches off the user's hooks too. */
const PROJECT_SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];

export function scopeFolder(project: Project, scope: Scope): string {
  return scope === 'user' ? configFolder() : path.join(project.root, '.github');
}

function hooksFile(project: Project, scope: Scope): string {
  return path.join(scopeFolder(project, scope), 'hooks/countersign.json');
}

/** It names its event, so that even a payload that cannot be read gets the right kind of answer. */
function entryFor(event: string): object {
  const words = ['copilot', event === 'preToolUse', event] as const;
  const line =
    process.platform === 'win32' ? { powershell: hookPowerShellLine(...words) } : { bash: hookShellLine(...words) };
  return { type: 'command', ...line, timeoutSec: TIMEOUTS[event] };
}

export function install(project: Project, scope: Scope): FileEdit[] {
  const file = hooksFile(project, scope);
  const edits = planEdit(file, (text) => {
    const settings = new JsonSettings(file, text);
    if (settings.get(['version']) === undefined) settings.set(['version'], 1);
    for (const event of Object.keys(TIMEOUTS)) {
      const entries = settings.list(['hooks', event]);
      // Parsed objects have no prototype.
      const ours = entries.filter(isOurs).map((entry) => Object.assign({}, entry));
      if (!isDeepStrictEqual(ours, [entryFor(event)]))
        settings.set(['hooks', event], [...entries.filter((entry) => !isOurs(entry)), entryFor(event)]);
    }
    return settings.text;
  });
  return [...(scope === 'project' ? keepOutOfGit(project, file) : []), ...edits];
}

export function uninstall(project: Project, scope: Scope): FileEdit[] {
  const file = hooksFile(project, scope);
  const edits = planEdit(file, (text) => {
    const settings = new JsonSettings(file, text);
    const hooks = settings.get(['hooks']);
    const events = Object.keys(isObject(hooks) ? hooks : {}).filter((event) =>
      settings.list(['hooks', event]).some(isOurs),
    );
    if (events.length === 0) return text;
    for (const event of events) {
      settings.set(
        ['hooks', event],
        settings.list(['hooks', event]).filter((entry) => !isOurs(entry)),
      );
      settings.prune(['hooks', event]);
    }
    settings.prune(['hooks']);
    const holdsMore = Object.keys(settings.get([]) as object).some((key) => key !== 'version');
    return holdsMore || isLink(file) ? settings.text : undefined;
  });
  return edits.map((edit) => ({ ...edit, emptyFolders: scope === 'project' ? 2 : 1 }));
}

export function inspect(project: Project): Installation {
  const configuration: Record<string, unknown> = {};
  const found: Installation = { files: [], faults: [], obstacles: [], configuration };
  const examine = (file: string, look: (settings: JsonSettings) => void): void => {
    try {
      look(new JsonSettings(file, readForEdit(file)));
    } catch (error) {
      found.faults.push(messageOf(error));
    }
  };
  for (const scope of ['user', 'project'] as const) {
    const file = hooksFile(project, scope);
    examine(file, (settings) => {
      if (uninstall(project, scope).length === 0) return;
      found.files.push(file);
      configuration[file] = settings.get([]);
      if (install(project, scope).every((edit) => edit.file !== file)) return;
      const cure = `countersign init --host copilot${scope === 'user' ? ' --user' : ''}`;
      found.faults.push(`The hooks in ${file} are incomplete or out of date. Run: ${cure}`);
    });
  }
  if (found.files.length === 0) return found;

  const config = path.join(configFolder(), 'config.json');
  const others = [
    path.join(configFolder(), 'settings.json'),
    ...PROJECT_SETTINGS.map((name) => path.join(project.root, name)),
  ];
  for (const file of [...found.files, ...others]) {
    examine(file, (settings) => {
      if (settings.get(['disableAllHooks']) !== true) return;
      configuration[`${file} disables hooks`] = true;
      found.obstacles.push(`"disableAllHooks" in ${file} switches Copilot CLI's hooks off. Remove that setting.`);
    });
  }
  // The user's hooks run in any folder.
  if (found.files.includes(hooksFile(project, 'user'))) return found;
  examine(config, (settings) => {
    if (
      process.env.COPILOT_ALLOW_ALL === 'true' ||
      settings.list(['trustedFolders']).some((folder) => covers(folder, project))
    )
      return;
    found.obstacles.push(
      `Copilot CLI skips this project's hooks until you trust ${project.root}. Start copilot there and have it remember the folder.`,
    );
  });
  return found;
}

function covers(folder: unknown, { root }: Project): boolean {
  return typeof folder === 'string' && isWithin(ifPresent(() => realpathSync(folder)) ?? folder, root);
}
