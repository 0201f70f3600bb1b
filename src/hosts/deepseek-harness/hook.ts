import path from 'node:path';
import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import type { HookAdapter } from '../adapter.js';
import { Name } from '../payloads/payload.js';
import { mcpAction, optionalText as text, tableAction, tool, type ToolTable } from '../payloads/tool-table.js';
import { pluginAdapter } from '../plugin/adapter.js';

const shell = (dialect: 'bash' | 'powershell'): ToolTable[string] =>
  tool({ command: v.string(), workdir: text }, ({ command }) => [{ kind: 'shell', command, dialect }]);
const read = tool({ file_path: Name }, ({ file_path }) => [{ kind: 'read', path: file_path }]);

const TOOLS: ToolTable = {
  bash: shell('bash'),
  pwsh: shell('powershell'),
  read,
  read_image: read,
  write: tool({ file_path: Name, content: text }, ({ file_path, content }) => [
    { kind: 'write', path: file_path, content },
  ]),
  edit: tool({ file_path: Name, new_string: text }, ({ file_path, new_string }) => [
    { kind: 'write', path: file_path, content: new_string },
  ]),
  str_replace_editor: tool(
    { command: Name, path: Name, file_text: text, new_str: text },
    ({ command, path: file, file_text, new_str }) => [
      command === 'view' ? { kind: 'read', path: file } : { kind: 'write', path: file, content: file_text ?? new_str },
    ],
  ),
  grep: tool({ pattern: v.string(), path: text, include: text }, ({ pattern, path: folder, include }) => [
    { kind: 'search', path: folder || '.', pattern, glob: include },
  ]),
  web_fetch: tool({ url: Name }, ({ url }) => [{ kind: 'fetch', url }]),
};

export function toAction(name: string, input: Record<string, unknown>, cwd: string): Action {
  const workdir = ['bash', 'pwsh'].includes(name) && typeof input.workdir === 'string' ? input.workdir : '';
  return mcpAction(name, input, cwd) ?? tableAction(TOOLS, name, input, path.resolve(cwd, workdir));
}

export const deepSeekHook: HookAdapter = pluginAdapter('deepseek-harness', toAction);
