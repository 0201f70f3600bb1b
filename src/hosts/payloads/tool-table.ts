import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { checked } from './payload.js';

/** For each of a host's tools that has an effect, what a call to it asks for. */
export type ToolTable = Record<string, (input: unknown) => Operation[]>;

export const optionalText: v.OptionalSchema<v.StringSchema<undefined>, undefined> = v.optional(v.string());

/** A tool's input, kept as it came: an object schema would drop keys such as `constructor`, and two actions would share a digest. */
export const RawInput: v.GenericSchema<Record<string, unknown>> = v.custom<Record<string, unknown>>(
  (input) => typeof input === 'object' && input !== null && !Array.isArray(input),
);

export const JsonObjectText: v.GenericSchema<string, Record<string, unknown>> = v.pipe(
  v.string(),
  v.parseJson(),
  RawInput,
);

/** One row of a table: the fields that the tool needs, and what they amount to. */
export function tool<Entries extends v.ObjectEntries>(
  entries: Entries,
  reduce: (input: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => Operation[],
): (input: unknown) => Operation[] {
  return (input) => reduce(checked(v.object(entries), input, 'tool_input'));
}

/** A call to one of the host's own tools, in which a description is only a label for the screen. */
export function tableAction(table: ToolTable, name: string, input: Record<string, unknown>, cwd: string): Action {
  const { description: _, ...essential } = input;
  const operations = Object.hasOwn(table, name) ? (table[name]?.(input) ?? []) : [];
  return { tool: name, input: essential, cwd, operations };
}

/** A call to a tool that is named `mcp__SERVER__TOOL`, if it is. */
export function mcpAction(name: string, input: unknown, cwd: string): Action | undefined {
  const [, server, mcpTool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  if (!server || !mcpTool) return undefined;
  return { tool: name, input, cwd, operations: [{ kind: 'mcp', server, tool: mcpTool, input }] };
}
