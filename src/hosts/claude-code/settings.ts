import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { Project } from '../../platform/project.js';
import { keepOutOfGit, readForEdit, type FileEdit } from '../file-edit.js';
import { addGroups, eventsWithOurs, removeGroups, staleEvents, type HookGroups } from '../hook-groups.js';
import type { Installation, Scope } from '../host.js';
import { JsonSettings } from '../json-settings.js';
import { hookCommand, hookShellLine } from '../runtime.js';
import { BLOCKING_EVENTS } from './hook.js';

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

export function configFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || path.join(homedir(), '.claude');
}

function settingsFile(project: Project, scope: Scope): string {
  return scope === 'user'
    ? path.join(configFolder(), 'settings.json')
    : path.join(project.root, '.claude/settings.local.json');
}

function hookGroups(): HookGroups {
  const groups = Object.entries(TIMEOUTS).map(([event, timeout]): [string, HookGroups[string]] => {
    const blocks = BLOCKING_EVENTS.includes(event);
    const [command, ...args] = hookCommand('claude-code', blocks);
    // Other hosts run these hooks too, and know nothing of `args`. Windows may have no shell that reads the line.
    const start = process.platform === 'win32' ? { command, args } : { command: hookShellLine('claude-code', blocks) };
    const handler = { type: 'command', ...start, timeout, onFailure: blocks ? 'block' : undefined };
    return [event, { matcher: event.includes('ToolUse') ? '*' : undefined, hooks: [handler] }];
  });
  return Object.fromEntries(groups);
}

export function install(project: Project, scope: Scope): FileEdit[] {
  const file = settingsFile(project, scope);
  const edits = addGroups(file, hookGroups());
  return scope === 'project' ? [...keepOutOfGit(project, file), ...edits] : edits;
}

export function uninstall(project: Project, scope: Scope): FileEdit[] {
  return removeGroups(settingsFile(project, scope));
}

export function inspect(project: Project): Installation {
  const configuration: Record<string, unknown> = {};
  const found: Installation = { files: [], faults: [], obstacles: [], configuration };
  let switchedOffIn: string | undefined;
  // In rising order of precedence.
  for (const file of new Set([
    settingsFile(project, 'user'),
    path.join(project.root, '.claude/settings.json'),
    settingsFile(project, 'project'),
  ])) {
    try {
      const settings = new JsonSettings(file, readForEdit(file));
      const disabled = settings.get(['disableAllHooks']);
      const hooks = settings.get(['hooks']);
      if (hooks ?? disabled) configuration[file] = { hooks, disabled };
      if (typeof disabled === 'boolean') switchedOffIn = disabled ? file : undefined;
      if (eventsWithOurs(settings).length === 0) continue;
      found.files.push(file);
      if (staleEvents(settings, hookGroups()).length > 0) {
        const flag = file === settingsFile(project, 'user') ? ' --user' : '';
        found.faults.push(`The hooks in ${file} are incomplete or out of date. Run: countersign init${flag}`);
      }
    } catch (error) {
      found.faults.push(messageOf(error));
    }
  }
  if (switchedOffIn)
    found.obstacles.push(`"disableAllHooks" in ${switchedOffIn} switches every hook off. Remove that setting.`);
  return found;
}
