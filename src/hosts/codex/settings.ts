import { CountersignError } from '../../core/errors.js';
import { findProject, type Project } from '../../platform/project.js';
import type { Installation, Scope } from '../host.js';
import { keepOutOfGit, readForEdit, type FileEdit } from '../installing/file-edit.js';
import {
  addGroups,
  eventsWithOurs,
  perEvent,
  removeGroups,
  staleEvents,
  type HookGroups,
} from '../installing/hook-groups.js';
import { examineSettings, newInspection, noteFailure, outdatedHooks } from '../installing/inspection.js';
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
  const line = process.platform === 'win32' ? windowsLine : hookShellLine;
  return perEvent(TIMEOUTS, (event, timeout) => ({
    hooks: [{ type: 'command', command: line('codex', event === 'PreToolUse', scope), timeout }],
  }));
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
  const found = newInspection();
  const skips: string[][] = [];
  for (const scope of new Set(['user', scopeAt(project, 'project')] as const)) {
    const file = hooksFile(root, scope);
    examineSettings(found, file, (settings) => {
      if (eventsWithOurs(settings).length === 0) return;
      found.files.push(file);
      found.configuration[file] = settings.get(['hooks']);
      const flaw = flawIn(settings.text);
      if (flaw) found.faults.push(`No hook in ${file} runs, because ${flaw}. Remove that.`);
      if (staleEvents(settings, hookGroups(scope)).length > 0) found.faults.push(outdatedHooks(file, 'codex', scope));
      skips.push(reasonsToSkip(root, scope, settings));
    });
  }
  // The hooks of one scope are enough.
  if (skips.every((reasons) => reasons.length > 0)) found.obstacles.push(...skips.flat());
  if (found.files.length > 0) noteFailure(found, () => found.obstacles.push(...switchesOff(root)));
  found.configuration.obstacles = found.obstacles;
  return found;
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
