import path from 'node:path';
import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { patchOperations } from '../payloads/apply-patch.js';
import { checked, Name } from '../payloads/payload.js';
import {
  fetches,
  mcpCall,
  NATIVE_DIALECT,
  optionalText as text,
  runs,
  tableAction,
  tool,
  type Tool,
  type ToolTable,
} from '../payloads/tool-table.js';

/** Hooks say `file_path` and `content` where transcripts say `path` and `contents`. */
function fileTool(kind: 'read' | 'write' | 'delete'): Tool {
  return tool({ file_path: text, path: text, content: text, contents: text, new_string: text }, (input) => {
    const file = checked(Name, input.file_path ?? input.path, 'tool_input.file_path');
    const content = input.content ?? input.contents ?? input.new_string;
    return [kind === 'write' ? { kind, path: file, content } : { kind, path: file }];
  });
}

const TOOLS: ToolTable = {
  Shell: runs(NATIVE_DIALECT),
  Read: fileTool('read'),
  Write: fileTool('write'),
  StrReplace: fileTool('write'),
  Delete: fileTool('delete'),
  ApplyPatch: (input) => patchOperations(Object.values(input).join('\n')),
  Grep: tool(
    { pattern: v.optional(v.string(), ''), file_path: text, path: text, glob: text, output_mode: text },
    ({ pattern, file_path, path: folder, glob, output_mode = 'content' }): Operation[] =>
      output_mode === 'content' && pattern ? [{ kind: 'search', path: file_path || folder || '.', pattern, glob }] : [],
  ),
  WebFetch: fetches(),
};

const MCP = 'MCP:';

export function toAction(name: string, input: Record<string, unknown>, cwd: string): Action {
  // These events do not name the server.
  if (name.startsWith(MCP)) return mcpCall(name, input, cwd, { server: 'mcp', tool: name.slice(MCP.length) });
  if (name !== 'Shell') return tableAction(TOOLS, name, input, cwd);
  // The rest, such as a timeout, is the host's own, and need not be the same after the call or on a retry.
  const [folder = ''] = [input.working_directory, input.cwd].filter((value) => typeof value === 'string' && value);
  return tableAction(TOOLS, name, { command: input.command }, path.resolve(cwd, String(folder)));
}
