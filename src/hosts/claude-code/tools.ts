import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { checked, Name } from '../payload.js';

const text = v.optional(v.string());

function tool<Entries extends v.ObjectEntries>(
  entries: Entries,
  reduce: (input: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => Operation[],
): (input: unknown) => Operation[] {
  return (input) => reduce(checked(v.object(entries), input, 'tool_input'));
}

const TOOLS: Record<string, (input: unknown) => Operation[]> = {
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
  const [, server, mcpTool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (server && mcpTool) return { tool: name, input, cwd, operations: [{ kind: 'mcp', server, tool: mcpTool, input }] };
  // In the host's own tools, a description is only a label for the screen.
  const { description: _, ...essential } = input;
  return {
    tool: name,
    input: essential,
    cwd,
    operations: Object.hasOwn(TOOLS, name) ? (TOOLS[name]?.(input) ?? []) : [],
  };
}
