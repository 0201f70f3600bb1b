import type { Project } from '../../platform/project.js';
import { hookShellLine } from '../entry.js';
import type { Installation } from '../host.js';
import { examineHookFiles, TIME_FOR_CHECKS, type HookFile } from '../installing/hook-file.js';
import { noteFailure, nothingFound } from '../installing/inspection.js';
import { reasonsToSkip, switchesOff } from './activation.js';
import { hookFile } from './places.js';

const TOP_LEVEL_KEYS = ['hooks', 'description'];

export const HOOKS: HookFile = {
  host: { id: 'codex', name: 'Codex CLI' },
  path: hookFile,
  // Changing one costs every user their trust in that entry.
  timeouts: {
    SessionStart: 60,
    UserPromptSubmit: 60,
    PreToolUse: 60,
    // It runs the slow checks that a sandboxed `countersign verify` relays.
    PostToolUse: 3600,
    Stop: TIME_FOR_CHECKS,
    // The most that Codex allows these two.
    Interrupt: 3,
    SessionEnd: 3,
  },
  itemFor: (event, timeout, scope) => ({
    hooks: [{ type: 'command', command: hookShellLine('codex', event === 'PreToolUse', scope), timeout }],
  }),
  flawIn(settings) {
    const unknown = settings.keys([]).find((key) => !TOP_LEVEL_KEYS.includes(key));
    return unknown === undefined ? undefined : `has the key "${unknown}"`;
  },
};

export function inspect(project: Project): Installation {
  const found = nothingFound();
  const installed = [...examineHookFiles(found, HOOKS, project)];
  if (installed.length === 0) return found;
  noteFailure(found, () => {
    const skips = installed.map(([scope, settings]) => reasonsToSkip(project, scope, settings));
    // The hooks of one scope are enough.
    if (skips.every((reasons) => reasons.length > 0)) found.obstacles.push(...skips.flat());
    found.obstacles.push(...switchesOff(project));
  });
  return found;
}
