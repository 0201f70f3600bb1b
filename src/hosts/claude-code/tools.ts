import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import { Name } from '../payloads/payload.js';
import { mcpAction, optionalText as text, tableAction, tool, type ToolTable } from '../payloads/tool-table.js';

const TOOLS: ToolTable = {
  Bash: tool({ command: v.string() }, ({ command }) => [{ kind: 'shell', command, dialect: 'bash' }]),
  // Without a command, it watches a socket.
  Monitor: tool({ command: text }, ({ command }) => (command ? [{ kind: 'shell', command, dialect: 'bash' }] : [])),
  PowerShell: tool({ command: v.string() }, ({ command }) => [{ kind: 'shell', command, dialect: 'powershell' }]),
  Read: tool({ file_path: Name }, ({ file_path }) => [{ kind: 'read', path: file_path }]),
  Write: tool({ file_path: Name, content: text }, ({ file_path, content }) => [
    { kind: 'write', path: file_path, content },
  ]),
  Edit: tool({ file_path: Name, new_string: text }, ({ file_path, new_string }) => [
    { kind: 'write', path: file_path, content: new_string },
  ]),
  MultiEdit: tool({ file_path: Name }, ({ file_path }) => [{ kind: 'write', path: file_path }]),
  NotebookEdit: tool({ notebook_path: Name, new_source: text }, ({ notebook_path, new_source }) => [
    { kind: 'write', path: notebook_path, content: new_source },
  ]),
  // Its other modes print only names and counts.
  Grep: tool(
    { pattern: v.string(), path: text, glob: text, output_mode: text },
    ({ pattern, path, glob, output_mode }) =>
      output_mode === 'content' ? [{ kind: 'search', path: path || '.', pattern, glob }] : [],
  ),
  WebFetch: tool({ url: Name }, ({ url }) => [{ kind: 'fetch', url }]),
};

export function toAction(name: string, input: Record<string, unknown>, cwd: string): Action {
  return mcpAction(name, input, cwd) ?? tableAction(TOOLS, name, input, cwd);
}
