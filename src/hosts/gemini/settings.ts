import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../../core/errors.js';
import { isWithin, realLocation } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import type { Installation, Scope } from '../host.js';
import { keepOutOfGit, readForEdit, withoutByteOrderMark, type FileEdit } from '../installing/file-edit.js';
import {
  addGroups,
  eventsWithOurs,
  perEvent,
  removeGroups,
  staleEvents,
  type HookGroups,
} from '../installing/hook-groups.js';
import { examineSettings, newInspection, outdatedHooks } from '../installing/inspection.js';
import { JsonSettings } from '../installing/json-settings.js';
import { hookPowerShellLine } from '../installing/powershell-line.js';
import { hookShellLine } from '../runtime.js';

/** The name by which the host lists the hooks, and can disable them. */
const HOOK_NAME = 'countersign';

/** Seconds. The one for AfterAgent is above the largest inline budget that a policy may set. */
const TIMEOUTS: Record<string, number> = {
  SessionStart: 60,
  BeforeAgent: 60,
  BeforeTool: 60,
  AfterTool: 30,
  AfterAgent: 600,
  SessionEnd: 5,
};

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

export function configFolder(): string {
  return path.join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

export function scopeFolder(project: Project, scope: Scope): string {
  return scope === 'user' ? configFolder() : path.join(project.root, '.gemini');
}

function settingsFile(project: Project, scope: Scope): string {
  return path.join(scopeFolder(project, scope), 'settings.json');
}

function hookGroups(): HookGroups {
  return perEvent(TIMEOUTS, (event, seconds) => ({
    hooks: [{ type: 'command', name: HOOK_NAME, command: hookLine(event === 'BeforeTool'), timeout: seconds * 1000 }],
  }));
}

function hookLine(blocks: boolean): string {
  if (process.platform === 'win32') return hookPowerShellLine('gemini', blocks);
  // Any status above 1 is a denial, so a missing launcher would drop every prompt, or send the agent back without end.
  return hookShellLine('gemini', blocks) + (blocks ? '' : ' || exit 1');
}

export function install(project: Project, scope: Scope): FileEdit[] {
  const file = settingsFile(project, scope);
  // The host hands the file to `JSON.parse` as it is.
  const hooks = addGroups(file, hookGroups()).map(withoutByteOrderMark);
  return [...(scope === 'project' ? keepOutOfGit(project, file) : []), ...hooks];
}

export function uninstall(project: Project, scope: Scope): FileEdit[] {
  return removeGroups(settingsFile(project, scope));
}

export function inspect(project: Project): Installation {
  const found = newInspection();
  const userFile = settingsFile(project, 'user');
  let switchedOffIn: string | undefined;
  let needsTrust = true;
  // In rising order of precedence.
  for (const file of new Set([userFile, settingsFile(project, 'project'), systemFile()])) {
    examineSettings(found, file, (settings) => {
      const hooks = settings.get(['hooks']);
      const enabled = settings.get(['hooksConfig', 'enabled']);
      const disabled = settings.get(['hooksConfig', 'disabled']);
      const folderTrust = settings.get(['security', 'folderTrust', 'enabled']);
      if ((hooks ?? enabled ?? disabled) !== undefined) found.configuration[file] = { hooks, enabled, disabled };
      if (typeof enabled === 'boolean') switchedOffIn = enabled ? undefined : file;
      // A project cannot vouch for itself.
      if (typeof folderTrust === 'boolean' && (file === userFile || file === systemFile())) needsTrust = folderTrust;
      if (Array.isArray(disabled) && disabled.includes(HOOK_NAME))
        found.obstacles.push(`"hooksConfig.disabled" in ${file} names ${HOOK_NAME}. Take it off that list.`);
      if (eventsWithOurs(settings).length === 0) return;
      found.files.push(file);
      const scope = file === userFile ? 'user' : 'project';
      if (staleEvents(settings, hookGroups()).length > 0) found.faults.push(outdatedHooks(file, 'gemini', scope));
    });
  }
  if (switchedOffIn)
    found.obstacles.push(`"hooksConfig.enabled" in ${switchedOffIn} switches every hook off. Remove that setting.`);
  if (found.files.length > 0) found.obstacles.push(...trustObstacles(project, needsTrust));
  return found;
}

function systemFile(): string {
  const folder = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';
  return process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(folder, 'settings.json');
}

/** In a folder that it does not trust, the host skips the user's hooks too, and still runs tools. */
function trustObstacles({ root }: Project, needsTrust: boolean): string[] {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_RESTRICTED_MODE: restricted } = process.env;
  if (forced === 'false' || restricted === 'true')
    return ['GEMINI_CLI_TRUST_WORKSPACE or GEMINI_RESTRICTED_MODE makes Gemini CLI skip every hook. Unset it.'];
  try {
    if (forced === 'true' || !needsTrust || isTrusted(root)) return [];
  } catch (error) {
    return [messageOf(error)];
  }
  return [`Gemini CLI runs no hooks until you trust ${root}. Start gemini there and accept, or use /permissions.`];
}

/** Of the rules that cover the folder, the one with the longest path decides. */
function isTrusted(root: string): boolean {
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(configFolder(), 'trustedFolders.json');
  const rules = Object.entries(new JsonSettings(file, readForEdit(file)).get([]) as Record<string, unknown>);
  const covering = rules.filter(([named, level]) => {
    const folder = path.resolve(level === 'TRUST_PARENT' ? path.dirname(named) : named);
    return isWithin(realLocation(folder), root);
  });
  const [, level] = covering.sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}
