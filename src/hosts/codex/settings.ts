import { CountersignError, messageOf } from '../../core/errors.js';
import { findProject, type Project } from '../../platform/project.js';
import { keepOutOfGit, readForEdit, type FileEdit } from '../file-edit.js';
import { addGroups, eventsWithOurs, removeGroups, staleEvents, type HookGroups } from '../hook-groups.js';
import type { Installation, Scope } from '../host.js';
import { JsonSettings } from '../json-settings.js';
import { hookCommand, hookShellLine } from '../runtime.js';
import { reasonsToSkip, switchesOff } from './activation.js';
import { hooksFile, mainCheckout } from './places.js';

/** Seconds. Changing one costs every user their trust in that entry. */
const TIMEOUTS: Record<string, number> = {
  SessionStart: 60,
  UserPromptSubmit: 60,
  PreToolUse: 60,
  // It runs the slow checks that a sandboxed `countersign verify` relays.
  PostToolUse: 3600,
  Stop: 600,
  // The most that Codex allows these two.
  Interrupt: 3,
  SessionEnd: 3,
};

const TOP_LEVEL_KEYS = new Set(['hooks', 'description']);
const BYTE_ORDER_MARK = /^\ufeff/;

function hookGroups(scope: Scope): HookGroups {
  const groups = Object.entries(TIMEOUTS).map(([event, timeout]): [string, HookGroups[string]] => {
    const line = process.platform === 'win32' ? windowsLine : hookShellLine;
    return [event, { hooks: [{ type: 'command', command: line('codex', event === 'PreToolUse', scope), timeout }] }];
  });
  return Object.fromEntries(groups);
}

/** A line that starts with a quote never starts there. */
function windowsLine(...entry: Parameters<typeof hookCommand>): string {
  const [program, launcher, ...args] = hookCommand(...entry);
  return [program, `"${launcher}"`, ...args].join(' ');
}

/** In the home folder, the project's file is the user's. */
function scopeAt({ root }: Project, scope: Scope): Scope {
  return hooksFile(root, scope) === hooksFile(root, 'user') ? 'user' : scope;
}

export function install(project: Project, wanted: Scope): FileEdit[] {
  const scope = scopeAt(project, wanted);
  const file = hooksFile(project.root, scope);
  const before = readForEdit(file);
  // Codex ignores a file that starts with the mark.
  const after = (addGroups(file, hookGroups(scope))[0]?.after ?? before ?? '').replace(BYTE_ORDER_MARK, '');
  const flaw = flawIn(after);
  if (flaw) throw new CountersignError('bad-input', `${file} was left alone, because ${flaw}. Fix that and try again.`);
  const edits = after === before ? [] : [{ file, before, after }];
  return scope === 'project' ? [...keepOutOfGit(findProject(mainCheckout(project.root)), file), ...edits] : edits;
}

export function uninstall({ root }: Project, scope: Scope): FileEdit[] {
  return removeGroups(hooksFile(root, scope));
}

export function inspect(project: Project): Installation {
  const { root } = project;
  const configuration: Record<string, unknown> = {};
  const found: Installation = { files: [], faults: [], obstacles: [], configuration };
  const skips: string[][] = [];
  const noting = (look: () => void): void => {
    try {
      look();
    } catch (error) {
      found.faults.push(messageOf(error));
    }
  };
  for (const scope of new Set(['user', scopeAt(project, 'project')] as const)) {
    noting(() => {
      const file = hooksFile(root, scope);
      const text = readForEdit(file) ?? '';
      const settings = new JsonSettings(file, text);
      if (eventsWithOurs(settings).length === 0) return;
      found.files.push(file);
      configuration[file] = settings.get(['hooks']);
      const flaw = flawIn(text);
      if (flaw) found.faults.push(`No hook in ${file} runs, because ${flaw}. Remove that.`);
      if (staleEvents(settings, hookGroups(scope)).length > 0) {
        const flag = scope === 'user' ? ' --user' : '';
        found.faults.push(`The hooks in ${file} are incomplete or out of date. Run: countersign init${flag}`);
      }
      skips.push(reasonsToSkip(root, scope, settings));
    });
  }
  // The hooks of one scope are enough.
  if (skips.every((reasons) => reasons.length > 0)) found.obstacles.push(...skips.flat());
  if (found.files.length > 0) noting(() => found.obstacles.push(...switchesOff(root)));
  configuration.obstacles = found.obstacles;
  return { ...found, faults: [...new Set(found.faults)] };
}

/** What makes Codex ignore the whole of a file that is otherwise sound. */
function flawIn(text: string): string | undefined {
  if (BYTE_ORDER_MARK.test(text)) return 'Codex ignores a file that starts with a byte-order mark';
  try {
    const unknown = Object.keys(JSON.parse(text) as object).find((key) => !TOP_LEVEL_KEYS.has(key));
    return unknown === undefined ? undefined : `Codex ignores a file that has the key "${unknown}"`;
  } catch {
    return 'Codex ignores a file that has comments';
  }
}
