import { existsSync } from 'node:fs';
import path from 'node:path';
import { ENTRY_IN_PACKAGE } from '../../platform/launcher.js';
import { mainCheckoutOf, type Project } from '../../platform/project.js';
import { copilot } from '../copilot/index.js';
import { cursor } from '../cursor/index.js';
import { isOnMachine, type Installation, type Scope } from '../host.js';
import { keepOutOfGit, readForEdit, type FileEdit } from '../installing/file-edit.js';
import {
  addGroups,
  eventsWithOurs,
  perEvent,
  removeGroups,
  staleEvents,
  type HookGroups,
} from '../installing/hook-groups.js';
import { examineSettings, newInspection, outdatedHooks, type Inspection } from '../installing/inspection.js';
import { JsonSettings } from '../installing/json-settings.js';
import { hookCommand, hookShellLine } from '../runtime.js';
import { BLOCKING_EVENTS } from './hook.js';
import { configFolder, LOCAL_SETTINGS, pluginLastUsed } from './plugin.js';
import { managedSettings, settingsFiles } from './sandbox.js';

/** Seconds. The one for Stop is above the largest inline budget that a policy may set. */
const TIMEOUTS: Record<string, number> = {
  SessionStart: 60,
  UserPromptSubmit: 60,
  PreToolUse: 60,
  PreSkillShellCommand: 60,
  PostToolUse: 30,
  PostToolUseFailure: 30,
  Stop: 600,
  Interrupt: 5,
  SessionEnd: 5,
};

/** One value of the wrong type can make the host drop a whole file, hooks and all. These are the common settings. */
const SETTING_TYPES = { cleanupPeriodDays: 'number', env: 'object', model: 'string', permissions: 'object' };

function settingsFile(project: Project, scope: Scope): string {
  return scope === 'user' ? path.join(configFolder(), 'settings.json') : path.join(project.root, LOCAL_SETTINGS);
}

function withoutShell(blocks: boolean): object {
  const [command, ...args] = hookCommand('claude-code', blocks);
  return { command, args };
}

function throughShell(blocks: boolean): object {
  return { command: hookShellLine('claude-code', blocks) };
}

/** With `args`, no shell reads the entry. But Copilot CLI and Cursor run these hooks too, and know only a shell line. */
function groupsFor(settings: JsonSettings): HookGroups {
  const shellLines = hookGroups(throughShell);
  const isBorrowed = process.platform !== 'win32' && [copilot, cursor].some(isOnMachine);
  return isBorrowed || staleEvents(settings, shellLines).length === 0 ? shellLines : hookGroups(withoutShell);
}

export function hookGroups(start: (blocks: boolean) => object): HookGroups {
  return perEvent(TIMEOUTS, (event, timeout) => {
    const blocks = BLOCKING_EVENTS.includes(event);
    const handler = { type: 'command', ...start(blocks), timeout, onFailure: blocks ? 'block' : undefined };
    return { matcher: event.includes('ToolUse') ? '*' : undefined, hooks: [handler] };
  });
}

export function install(project: Project, scope: Scope): FileEdit[] {
  const file = settingsFile(project, scope);
  const edits = addGroups(file, groupsFor(new JsonSettings(file, readForEdit(file))));
  return scope === 'project' ? [...keepOutOfGit(project, file), ...edits] : edits;
}

export function uninstall(project: Project, scope: Scope): FileEdit[] {
  return removeGroups(settingsFile(project, scope));
}

export function inspect(project: Project): Installation {
  const found = newInspection();
  const switches: { file: string; disabled: unknown }[] = [];
  // In a linked worktree, the host also runs the main checkout's local hooks.
  const main = mainCheckoutOf(project);
  const inherited = main && settingsFile(main, 'project');
  for (const file of settingsFiles(project.root, inherited)) {
    examineSettings(found, file, (settings) => {
      const [hooks, disabled] = [settings.get(['hooks']), settings.get(['disableAllHooks'])];
      if (hooks ?? disabled) found.configuration[file] = { hooks, disabled };
      if (typeof disabled === 'boolean') switches.push({ file, disabled });
      if (file === managedSettings() && settings.get(['allowManagedHooksOnly']) === true)
        found.obstacles.push(
          `"allowManagedHooksOnly" in ${file} keeps your own hooks from running. Ask your administrator.`,
        );
      if (eventsWithOurs(settings).length === 0) return;
      found.files.push(file);
      found.obstacles.push(...wrongTypes(settings, file));
      const scope = file === settingsFile(project, 'user') ? 'user' : 'project';
      const where = file === inherited ? ' (in the main checkout)' : '';
      if (staleEvents(settings, groupsFor(settings)).length > 0)
        found.faults.push(`${outdatedHooks(file, 'claude-code', scope)}${where}`);
    });
  }
  const deciding = switches.at(-1);
  if (deciding?.disabled)
    found.obstacles.push(`"disableAllHooks" in ${deciding.file} switches every hook off. Remove that setting.`);
  if (found.files.length === 0) examinePlugin(found, project);
  return found;
}

function examinePlugin(found: Inspection, project: Project): void {
  const plugin = pluginLastUsed(project);
  if (plugin === undefined) return;
  const manifest = path.join(plugin, '.claude-plugin/plugin.json');
  examineSettings(found, manifest, (settings) => {
    if (settings.isEmpty) return;
    found.plugin = plugin;
    found.files.push(manifest);
    found.configuration[manifest] = settings.get([]);
    const lacksHooks = Object.keys(TIMEOUTS).some((event) => settings.list(['hooks', event]).length === 0);
    if (lacksHooks || !existsSync(path.join(plugin, ENTRY_IN_PACKAGE)))
      found.faults.push(`The plugin in ${plugin} is incomplete. Install the package again, or run: countersign init`);
  });
}

function wrongTypes(settings: JsonSettings, file: string): string[] {
  return Object.entries(SETTING_TYPES)
    .filter(([key, type]) => ![type, 'undefined'].includes(typeof settings.get([key])))
    .map(([key, type]) => `"${key}" in ${file} is not of type ${type}, so the host may ignore that file. Correct it.`);
}
