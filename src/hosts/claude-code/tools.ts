import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import { Name } from '../payloads/payload.js';
import {
  fetches,
  mcpAction,
  optionalText as text,
  reads,
  runs,
  tableAction,
  tool,
  writes,
  type ToolTable,
} from '../payloads/tool-table.js';

const TOOLS: ToolTable = {
  Bash: runs('bash'),
  // Without a command, it watches a socket.
  Monitor: tool({ command: text }, ({ command }) => (command ? [{ kind: 'shell', command, dialect: 'bash' }] : [])),
  PowerShell: runs('powershell'),
  Read: reads('file_path'),
  Write: writes('file_path', 'content'),
  Edit: writes('file_path', 'new_string'),
  MultiEdit: tool(
    { file_path: Name, edits: v.optional(v.array(v.object({ new_string: text })), []) },
    ({ file_path, edits }) => [
      { kind: 'write', path: file_path, content: edits.map(({ new_string }) => new_string).join('\n') },
    ],
  ),
  NotebookEdit: writes('notebook_path', 'new_source'),
  // Its other modes print only names and counts.
  Grep: tool(
    { pattern: v.string(), path: text, glob: text, output_mode: text },
    ({ pattern, path, glob, output_mode }) =>
      output_mode === 'content' ? [{ kind: 'search', path: path || '.', pattern, glob }] : [],
  ),
  WebFetch: fetches(),
};

export function toAction(name: string, input: Record<string, unknown>, cwd: string): Action {
  return mcpAction(name, input, cwd) ?? tableAction(TOOLS, name, input, cwd);
}
