import path from 'node:path';
import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import type { HookAdapter } from '../adapter.js';
import { patchOperations } from '../payloads/apply-patch.js';
import { Name } from '../payloads/payload.js';
import { optionalText as text, tableAction, tool, type ToolTable } from '../payloads/tool-table.js';
import { pluginAdapter } from '../plugin/adapter.js';

const TOOLS: ToolTable = {
  bash: tool({ command: v.string(), workdir: text }, ({ command }) => [{ kind: 'shell', command, dialect: 'bash' }]),
  read: tool({ filePath: Name }, ({ filePath }) => [{ kind: 'read', path: filePath }]),
  write: tool({ filePath: Name, content: text }, ({ filePath, content }) => [
    { kind: 'write', path: filePath, content },
  ]),
  edit: tool({ filePath: Name, newString: text }, ({ filePath, newString }) => [
    { kind: 'write', path: filePath, content: newString },
  ]),
  apply_patch: tool({ patchText: v.string() }, ({ patchText }) => patchOperations(patchText)),
  grep: tool({ pattern: v.string(), path: text, include: text }, ({ pattern, path: folder, include }) => [
    { kind: 'search', path: folder || '.', pattern, glob: include },
  ]),
  webfetch: tool({ url: Name }, ({ url }) => [{ kind: 'fetch', url }]),
};

export function toAction(name: string, input: Record<string, unknown>, cwd: string, servers: string[] = []): Action {
  const server = Object.hasOwn(TOOLS, name) ? undefined : serverOf(name, servers);
  if (server) {
    const operation = { kind: 'mcp', server, tool: name.slice(server.length + 1), input } as const;
    return { tool: name, input, cwd, operations: [operation] };
  }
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
