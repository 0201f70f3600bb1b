import path from 'node:path';
import type { Action, Operation } from '../core/action.js';
import { CountersignError } from '../core/errors.js';
import { isKnown } from '../shell/holes.js';
import { Interpreter } from '../shell/interpreter.js';
import type { Site } from '../shell/machine.js';
import { textMatcher } from '../shell/patterns.js';
import { startingScope } from '../shell/scope.js';
import { lineFilter } from './commands/line-filters.js';
import { machineOf } from './machine.js';
import { reduceMcp } from './mcp.js';
import { matchUserRules, type Deed } from './user-rules/index.js';
import { expose } from './world/exposure.js';
import { deleteFile, readFile, writeFile } from './world/files.js';
import type { Simulation } from './world/simulation.js';

const MAX_COMMAND_LENGTH = 8 * 1024 * 1024;

/** Plays an action through, so that the simulation records its consequences. */
export function simulate(simulation: Simulation, action: Action): void {
  const { holes, context, places } = simulation;
  const shell = new Interpreter(holes, machineOf(simulation), context.deadline);
  simulation.shell = shell;
  // The agent's shell may have another environment than the hook, so only HOME is presumed.
  const site = { scope: startingScope(path.resolve(action.cwd), [['HOME', places.home]]), frame: shell.topFrame() };
  if (action.operations.length === 0) simulation.readOnly = false;
  for (const operation of action.operations) perform(simulation, operation, site);
}

function perform(simulation: Simulation, operation: Operation, site: Site): void {
  const { shell, places, context } = simulation;
  const file = 'path' in operation ? operation.path.replace(/^~(?=\/|$)/, () => places.home) : '';
  if (!isKnown(operation.kind === 'shell' ? operation.command : file)) {
    throw new CountersignError('bad-input', 'it holds the Unicode non-character U+FDD0');
  }
  switch (operation.kind) {
    case 'shell':
      if (operation.command.length > MAX_COMMAND_LENGTH)
        throw new CountersignError('too-large', 'it is longer than 8 MB');
      if (operation.dialect === 'bash')
        return shell.spawn(operation.command, { ...site, frame: { ...site.frame, typedInto: operation.typedInto } });
      simulation.readOnly = false;
      return simulation.record({ kind: 'unguarded', dialect: 'PowerShell' });
    case 'read':
      return expose(simulation, readFile(simulation, file, site));
    case 'search': {
      const wanted = operation.glob === undefined ? undefined : textMatcher(path.basename(operation.glob));
      // Hosts search with ripgrep, which passes over ignored files unless a glob names them.
      const skips = (relative: string): boolean =>
        wanted ? !wanted(path.basename(relative)) : relative.split('/').some((name) => name.startsWith('.'));
      const only = lineFilter([operation.pattern], 'extended');
      return expose(simulation, readFile(simulation, file, site, { only, recursive: true, skips }));
    }
    case 'write':
      return writeFile(simulation, file, site, 'edit', operation.content ?? '');
    case 'delete':
      return deleteFile(simulation, file, site, true);
    case 'fetch':
      if (URL.canParse(operation.url) && operation.url.startsWith('file:')) {
        expose(simulation, readFile(simulation, decodeURIComponent(new URL(operation.url).pathname), site));
      }
      return;
    case 'mcp': {
      const deed: Deed = { kind: 'mcp', server: operation.server, tool: operation.tool };
      const { operations, matches } = reduceMcp(operation);
      simulation.actor = { ...simulation.actor, deed };
      if (operations.length === 0) simulation.readOnly = false;
      for (const match of [...matches, ...matchUserRules(context.policy.rules, deed, places.root)])
        simulation.report(match);
      for (const inner of operations) perform(simulation, inner, site);
    }
  }
}
