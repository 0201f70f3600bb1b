import path from 'node:path';
import type { Action } from '../../core/action.js';
import type { HookAdapter } from '../adapter.js';
import { Name } from '../payloads/payload.js';
import {
  fetches,
  mcpAction,
  optionalText as text,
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
  pwsh: runs('powershell'),
  read: reads('file_path'),
  read_image: reads('file_path'),
  write: writes('file_path', 'content'),
  edit: writes('file_path', 'new_string'),
  str_replace_editor: tool(
    { command: Name, path: Name, file_text: text, new_str: text },
    ({ command, path: file, file_text, new_str }) => [
      command === 'view' ? { kind: 'read', path: file } : { kind: 'write', path: file, content: file_text ?? new_str },
    ],
  ),
  grep: searches(),
  web_fetch: fetches(),
};

export function toAction(name: string, input: Record<string, unknown>, cwd: string): Action {
  const workdir = ['bash', 'pwsh'].includes(name) && typeof input.workdir === 'string' ? input.workdir : '';
  return mcpAction(name, input, cwd) ?? tableAction(TOOLS, name, input, path.resolve(cwd, workdir));
}

export const deepSeekHook: HookAdapter = pluginAdapter('deepseek-harness', toAction);
