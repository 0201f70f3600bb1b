import * as v from 'valibot';
import type { Action, Operation } from '../../core/action.js';
import { isObject } from '../../core/json.js';
import { checked, Name } from './payload.js';

/** What a call to one tool asks for. It throws on input that lacks a field which it needs. */
export type Tool = (input: Record<string, unknown>) => Operation[];

/** A host's tools that have an effect. */
export type ToolTable = Record<string, Tool>;

type Dialect = Extract<Operation, { kind: 'shell' }>['dialect'];

/** For a host whose one shell tool uses the platform's shell. */
export const NATIVE_DIALECT: Dialect = process.platform === 'win32' ? 'powershell' : 'bash';

export const optionalText: v.OptionalSchema<v.StringSchema<undefined>, undefined> = v.optional(v.string());

/** A tool's input, kept as it came: an object schema would drop keys such as `constructor`, and two actions would share a digest. */
export const RawInput: v.GenericSchema<Record<string, unknown>> = v.custom<Record<string, unknown>>(
  (input) => isObject(input) && !Array.isArray(input),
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
): Tool {
  return (input) => reduce(checked(v.object(entries), input, 'tool_input'));
}

export function runs(dialect: Dialect): Tool {
  return tool({ command: v.string() }, ({ command }) => [{ kind: 'shell', command, dialect }]);
}

export function reads(pathField: string): Tool {
  return (input) => [{ kind: 'read', path: field(Name, input, pathField) }];
}

export function writes(pathField: string, contentField: string): Tool {
  return (input) => [
    { kind: 'write', path: field(Name, input, pathField), content: field(optionalText, input, contentField) },
  ];
}

export function fetches(): Tool {
  return tool({ url: Name }, ({ url }) => [{ kind: 'fetch', url }]);
}

/** A search that always prints the lines that match. */
export function searches(): Tool {
  return tool({ pattern: v.string(), path: optionalText, include: optionalText }, ({ pattern, path, include }) => [
    { kind: 'search', path: path || '.', pattern, glob: include },
  ]);
}

function field<Value>(schema: v.GenericSchema<Value>, input: Record<string, unknown>, name: string): Value {
  return checked(schema, input[name], `tool_input.${name}`);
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
  return server && mcpTool ? mcpCall(name, input, cwd, { server, tool: mcpTool }) : undefined;
}

/** `name` is the host's name for the tool, and `target` the server's. */
export function mcpCall(name: string, input: unknown, cwd: string, target: { server: string; tool: string }): Action {
  return { tool: name, input, cwd, operations: [{ kind: 'mcp', ...target, input }] };
}
