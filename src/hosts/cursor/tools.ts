import path from 'node:path';
import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { patchOperations } from '../payloads/apply-patch.js';
import { checked, Name } from '../payloads/payload.js';
import { optionalText as text, tableAction, tool, type ToolTable } from '../payloads/tool-table.js';

/** Hooks say `file_path` and `content` where transcripts say `path` and `contents`. */
function fileTool(kind: 'read' | 'write' | 'delete'): ToolTable[string] {
  return tool({ file_path: text, path: text, content: text, contents: text, new_string: text }, (input) => {
    const file = checked(Name, input.file_path ?? input.path, 'tool_input.file_path');
    const content = input.content ?? input.contents ?? input.new_string;
    return [kind === 'write' ? { kind, path: file, content } : { kind, path: file }];
  });
}

const TOOLS: ToolTable = {
  Shell: tool({ command: v.string() }, ({ command }) => [
    { kind: 'shell', command, dialect: process.platform === 'win32' ? 'powershell' : 'bash' },
  ]),
  Read: fileTool('read'),
  Write: fileTool('write'),
  StrReplace: fileTool('write'),
  Delete: fileTool('delete'),
  ApplyPatch: (input) => patchOperations(Object.values(input as object).join('\n')),
  Grep: tool(
    { pattern: v.optional(v.string(), ''), file_path: text, path: text, glob: text, output_mode: text },
    ({ pattern, file_path, path: folder, glob, output_mode = 'content' }): Operation[] =>
      output_mode === 'content' && pattern ? [{ kind: 'search', path: file_path || folder || '.', pattern, glob }] : [],
  ),
  WebFetch: tool({ url: Name }, ({ url }) => [{ kind: 'fetch', url }]),
};

const MCP = 'MCP:';

export function toAction(name: string, input: Record<string, unknown>, cwd: string): Action {
  // These events do not name the server.
  if (name.startsWith(MCP))
    return {
      tool: name,
      input,
      cwd,
      operations: [{ kind: 'mcp', server: 'mcp', tool: name.slice(MCP.length), input }],
    };
  if (name !== 'Shell') return tableAction(TOOLS, name, input, cwd);
  // The rest, such as a timeout, is the host's own, and need not be the same after the call or on a retry.
  const [folder = ''] = [input.working_directory, input.cwd].filter((value) => typeof value === 'string' && value);
  return tableAction(TOOLS, name, { command: input.command }, path.resolve(cwd, String(folder)));
}
