import type { Project } from '../../platform/project.js';
import { hookShellLine } from '../entry.js';
import type { Installation } from '../host.js';
import { examineHookFiles, TIME_FOR_CHECKS, type HookFile } from '../installing/hook-file.js';
import { nothingFound } from '../installing/inspection.js';
import { flawIn, GATE, hookFile } from './hook-file.js';

export const HOOKS: HookFile = {
  host: { id: 'cursor', name: 'Cursor' },
  path: hookFile,
  // `beforeShellExecution` and `beforeMCPExecution` are left alone: they answer for the user's own approval of a call.
  timeouts: {
    sessionStart: 60,
    beforeSubmitPrompt: 60,
    [GATE]: 60,
    postToolUse: 30,
    postToolUseFailure: 30,
    afterShellExecution: 30,
    afterAgentResponse: 30,
    stop: TIME_FOR_CHECKS,
    sessionEnd: 10,
  },
  itemFor: (event, timeout, scope) => ({
    command: hookShellLine('cursor', event === GATE, scope),
    timeout,
    ...(event === GATE && { failClosed: true }),
  }),
  version: 1,
  flawIn: (settings) => flawIn(settings.file, settings.get([])),
};

export function inspect(project: Project): Installation {
  const found = nothingFound();
  examineHookFiles(found, HOOKS, project);
  return found;
}
