import path from 'node:path';
import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { Name } from '../payloads/payload.js';
import {
  mcpCall,
  NATIVE_DIALECT,
  optionalText as text,
  runs,
  tableAction,
  tool,
  type ToolTable,
} from '../payloads/tool-table.js';

export const SHELL_TOOL = 'run_shell_command';

const TRAILER_LINES = 5;

interface McpName {
  server_name: string;
  tool_name: string;
}

const TOOLS: ToolTable = {
  [SHELL_TOOL]: runs(NATIVE_DIALECT),
  read_file: tool({ file_path: Name }, ({ file_path }) => reads(file_path)),
  read_many_files: tool({ include: v.array(Name) }, ({ include }) => include.flatMap(reads)),
  write_file: tool({ file_path: Name, content: text }, ({ file_path, content }) => writes(file_path, content)),
  replace: tool({ file_path: Name, new_string: text }, ({ file_path, new_string }) => writes(file_path, new_string)),
  grep_search: tool(
    { pattern: v.string(), dir_path: text, include_pattern: text, names_only: v.optional(v.boolean()) },
    ({ pattern, dir_path, include_pattern: glob, names_only }) =>
      names_only ? [] : [{ kind: 'search', path: dir_path || '.', pattern, glob }],
  ),
  // It fetches every word of its prompt that is a URL.
  web_fetch: tool({ prompt: text, url: text }, ({ prompt = '', url = '' }) =>
    [url, ...prompt.split(/\s+/)].filter((word) => word.includes('://')).map((word) => ({ kind: 'fetch', url: word })),
  ),
};

export function toAction(
  name: string,
  given: Record<string, unknown>,
  cwd: string,
  mcp: McpName | undefined = mcpNameIn(name),
): Action {
  // It only orders the calls of one turn, and a retry may leave it out.
  const { wait_for_previous: _, ...input } = given;
  if (mcp) return mcpCall(name, input, cwd, { server: mcp.server_name, tool: mcp.tool_name });
  // The host sets this itself while it searches, which would look like a swapped call afterwards.
  if (name === 'grep_search') delete input.context;
  const folder = name === SHELL_TOOL && typeof input.dir_path === 'string' ? path.resolve(cwd, input.dir_path) : cwd;
  return tableAction(TOOLS, name, input, folder);
}

/** A command's status is only a line in the last part of its result, which is left out when the status is 0. */
export function showsFailure(result: string): boolean {
  return /^(Exit Code: -?[1-9]\d*|Signal: \w+)$/m.test(result.split('\n').slice(-TRAILER_LINES).join('\n'));
}

/** Only a hook's payload names the server apart. Elsewhere, it is taken to have no underscore, as the host advises. */
function mcpNameIn(name: string): McpName | undefined {
  const [, server_name, tool_name] = /^mcp_([^_]+)_(.+)$/.exec(name) ?? [];
  return server_name && tool_name ? { server_name, tool_name } : undefined;
}

function reads(file: string): Operation[] {
  return spellings(file).map((spelled) => ({ kind: 'read', path: spelled }));
}

function writes(file: string, content: string | undefined): Operation[] {
  return spellings(file).map((spelled) => ({ kind: 'write', path: spelled, content }));
}

/** The host drops null characters from a path, and a leading `@` if no file has that name. */
function spellings(file: string): string[] {
  const clean = file.replaceAll('\0', '');
  return [...new Set([clean, clean.replace(/^@[\\/]*(?=.)/, '')])];
}
