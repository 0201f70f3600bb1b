import path from 'node:path';
import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import type { HookAdapter } from '../adapter.js';
import { patchOperations } from '../payloads/apply-patch.js';
import {
  fetches,
  mcpCall,
  reads,
  runs,
  searches,
  tableAction,
  tool,
  writes,
  type ToolTable,
} from '../payloads/tool-table.js';
import { pluginAdapter } from '../plugin/adapter.js';

const TOOLS: ToolTable = {
  bash: runs('bash'),
  read: reads('filePath'),
  write: writes('filePath', 'content'),
  edit: writes('filePath', 'newString'),
  apply_patch: tool({ patchText: v.string() }, ({ patchText }) => patchOperations(patchText)),
  grep: searches(),
  webfetch: fetches(),
};

export function toAction(name: string, input: Record<string, unknown>, cwd: string, servers: string[] = []): Action {
  const server = Object.hasOwn(TOOLS, name) ? undefined : serverOf(name, servers);
  if (server) return mcpCall(name, input, cwd, { server, tool: name.slice(server.length + 1) });
  const workdir = name === 'bash' && typeof input.workdir === 'string' ? input.workdir : '';
  return tableAction(TOOLS, name, input, path.resolve(cwd, workdir));
}

/** An MCP tool is named `SERVER_TOOL`, and either part may hold underscores. */
function serverOf(name: string, servers: string[]): string | undefined {
  const [configured] = servers
    .map((server) => server.replace(/[^\w-]/g, '_'))
    .filter((server) => name.startsWith(`${server}_`))
    .sort((a, b) => b.length - a.length);
  return configured ?? /^([^_]+)_./.exec(name)?.[1];
}

export const openCodeHook: HookAdapter = pluginAdapter('opencode', toAction);
