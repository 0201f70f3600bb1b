import { existsSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../../core/text.js';
import { ENTRY_IN_PACKAGE, launcherFile } from '../../platform/launcher.js';
import type { Project } from '../../platform/project.js';
import { hookCommand, hookShellLine } from '../entry.js';
import type { Installation } from '../host.js';
import { examineHooks, TIME_FOR_CHECKS, type HookFile } from '../installing/hook-file.js';
import { examineSettings, nothingFound, reinstallCure } from '../installing/inspection.js';
import type { JsonSettings } from '../installing/json-settings.js';
import { BLOCKING_EVENTS } from './hook.js';
import { hookFile, settingsFiles, type SettingsFile } from './places.js';
import { pluginLastUsed } from './plugin.js';

/** One value of the wrong type can make the host drop a whole file, hooks and all. These are the common settings. */
const SETTING_TYPES = { cleanupPeriodDays: 'number', env: 'object', model: 'string', permissions: 'object' };

export const HOOKS: HookFile = {
  host: { id: 'claude-code', name: 'Claude Code' },
  path: hookFile,
  timeouts: {
    SessionStart: 60,
    UserPromptSubmit: 60,
    PreToolUse: 60,
    PreSkillShellCommand: 60,
    PostToolUse: 30,
    PostToolUseFailure: 30,
    Stop: TIME_FOR_CHECKS,
    Interrupt: 5,
    SessionEnd: 5,
  },
  itemFor: (event, seconds) => groupFor(event, seconds, launcherStart),
  accepts: { byteOrderMark: true },
};

/** `start` gives the fields that start the hook, for an event whose failure blocks or for one whose failure does not. */
export function groupFor(event: string, timeout: number, start: (blocks: boolean) => object): object {
  const blocks = BLOCKING_EVENTS.includes(event);
  const handler = { type: 'command', ...start(blocks), timeout, onFailure: blocks ? 'block' : undefined };
  return { matcher: event.includes('ToolUse') ? '*' : undefined, hooks: [handler] };
}

/**
 * With `args`, no shell reads the entry. But Copilot CLI and Cursor run these hooks too, drop `args` and hand `command`
 * to a shell. So `args` is used only where the launcher's bare path is a whole shell line.
 */
function launcherStart(blocks: boolean): object {
  const [command, ...args] = hookCommand(HOOKS.host.id, blocks);
  return command === shellQuote(launcherFile()) ? { command, args } : { command: hookShellLine(HOOKS.host.id, blocks) };
}

export function inspect(project: Project): Installation {
  const found = nothingFound();
  let disabledIn: string | undefined;
  for (const { file, level } of settingsFiles(project.root)) {
    examineSettings(found, file, (settings) => {
      if (examineEntries(found, settings, level) && level === 'inherited') inheritSkills(found, project, file);
      const disabled = settings.get(['disableAllHooks']);
      if (typeof disabled === 'boolean') disabledIn = disabled ? file : undefined;
      if (level === 'managed' && settings.get(['allowManagedHooksOnly']) === true)
        found.obstacles.push(
          `"allowManagedHooksOnly" in ${file} keeps your own hooks from running. Ask your administrator.`,
        );
    });
  }
  if (disabledIn)
    found.obstacles.push(`"disableAllHooks" in ${disabledIn} switches every hook off. Remove that setting.`);
  if (found.files.length === 0) examinePlugin(found, project);
  return found;
}

function examineEntries(found: Installation, settings: JsonSettings, level: SettingsFile['level']): boolean {
  const scope = level === 'user' ? level : 'project';
  const cure = reinstallCure(HOOKS.host.id, scope) + (level === 'inherited' ? ' (in the main checkout)' : '');
  if (!examineHooks(found, HOOKS, settings, scope, cure)) return false;
  for (const [key, type] of Object.entries(SETTING_TYPES)) {
    if ([type, 'undefined'].includes(typeof settings.get([key]))) continue;
    found.obstacles.push(
      `"${key}" in ${settings.file} is not of type ${type}, so the host may ignore that file. Correct it.`,
    );
  }
  return true;
}

/** A linked worktree gets the main checkout's skills, unless it has a folder of its own for them. */
function inheritSkills(found: Installation, { root }: Project, inheritedSettings: string): void {
  if (!existsSync(path.join(root, '.claude/skills')))
    found.skillsFolder = path.join(path.dirname(inheritedSettings), 'skills');
}

function examinePlugin(found: Installation, project: Project): void {
  const plugin = pluginLastUsed(project);
  if (plugin === undefined) return;
  const manifest = path.join(plugin, '.claude-plugin/plugin.json');
  examineSettings(found, manifest, (settings) => {
    if (settings.keys([]).length === 0) return;
    found.plugin = plugin;
    found.skillsFolder = path.join(plugin, 'skills');
    found.files.push(manifest);
    found.configuration[manifest] = settings.get([]);
    const lacksHooks = Object.keys(HOOKS.timeouts).some((event) => settings.list(['hooks', event]).length === 0);
    if (lacksHooks || !existsSync(path.join(plugin, ENTRY_IN_PACKAGE)))
      found.faults.push(`The plugin in ${plugin} is incomplete. Install the package again, or run: countersign init`);
  });
}
