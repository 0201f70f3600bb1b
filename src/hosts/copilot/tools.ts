import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { patchOperations } from '../payloads/apply-patch.js';
import { checked } from '../payloads/payload.js';
import {
  fetches,
  NATIVE_DIALECT,
  optionalText as text,
  RawInput,
  reads,
  runs,
  tableAction,
  tool,
  writes,
  type ToolTable,
} from '../payloads/tool-table.js';

/** Its other modes print only names and counts. */
const search = tool(
  {
    pattern: v.string(),
    paths: v.optional(v.union([v.string(), v.array(v.string())]), []),
    glob: text,
    output_mode: text,
  },
  ({ pattern, paths, glob, output_mode }) => {
    if (output_mode !== 'content') return [];
    return (paths.length > 0 ? [paths].flat() : ['.']).map((path) => ({ kind: 'search', path, pattern, glob }));
  },
);

const TOOLS: ToolTable = {
  bash: runs('bash'),
  powershell: runs('powershell'),
  view: reads('path'),
  create: writes('path', 'file_text'),
  edit: writes('path', 'new_str'),
  grep: search,
  rg: search,
  web_fetch: fetches(),
};

/** The names that the host gives its tools when it runs Claude Code's hooks. Their input stays its own. */
const OWN_NAMES: ReadonlyMap<string, string> = new Map([
  ['Bash', NATIVE_DIALECT],
  ['Read', 'view'],
  ['Write', 'create'],
  ['Edit', 'edit'],
  ['Grep', 'grep'],
  ['WebFetch', 'web_fetch'],
]);

export function toAction(given: string, args: unknown, cwd: string): Action {
  const name = OWN_NAMES.get(given) ?? given;
  if (name === 'apply_patch' || (name === 'edit' && typeof args === 'string'))
    return {
      tool: 'apply_patch',
      input: args,
      cwd,
      operations: patchOperations(checked(v.string(), args, 'toolArgs')),
    };
  if (name.includes('-')) return { tool: name, input: args, cwd, operations: mcpOperations(name, args) };
  // How long to wait for output changes nothing that runs, and a retry may choose another time.
  const { initial_wait: _, ...input } = checked(RawInput, args, 'toolArgs');
  return tableAction(TOOLS, name, input, cwd);
}

/** An MCP tool is named `SERVER-TOOL`, and both parts may hold hyphens. Each reading is judged, so that no rule is missed. */
function mcpOperations(name: string, input: unknown): Operation[] {
  return [...name.matchAll(/-/g)].map(({ index }) => ({
    kind: 'mcp',
    server: name.slice(0, index),
    tool: name.slice(index + 1),
    input,
  }));
}

/** A command's status is only the last line of its result. */
export function showsFailure(result: string): boolean {
  return /^<shellId: .* completed with exit code -?[1-9]\d*>$/.test(result.slice(result.lastIndexOf('\n') + 1));
}
