import * as v from 'valibot';
import type { Action } from '../../core/action.js';
import { patchOperations } from '../payloads/apply-patch.js';
import { checked } from '../payloads/payload.js';
import {
  mcpAction,
  NATIVE_DIALECT,
  RawInput,
  reads,
  tableAction,
  tool,
  type ToolTable,
} from '../payloads/tool-table.js';

const TOOLS: ToolTable = {
  // Codex calls its shell Bash everywhere. Its `write_stdin` tool fires no hook.
  Bash: tool({ command: v.string() }, ({ command }) => [
    { kind: 'shell', command, dialect: NATIVE_DIALECT, typedInto: true },
  ]),
  apply_patch: tool({ command: v.string() }, ({ command }) => patchOperations(command)),
  view_image: reads('path'),
};

export function toAction(name: string, input: unknown, cwd: string): Action {
  if (Object.hasOwn(TOOLS, name)) return tableAction(TOOLS, name, checked(RawInput, input, 'tool_input'), cwd);
  return mcpAction(name, input, cwd) ?? { tool: name, input, cwd, operations: [] };
}
