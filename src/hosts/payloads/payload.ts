import * as v from 'valibot';
import { CountersignError } from '../../core/errors.js';
import type { StartEvent } from '../../session/events.js';

/** Checks part of a hook's payload, and names the field at fault. Digest the raw value, never this result. */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  name: string = '',
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = [name, v.getDotPath(issue)].filter(Boolean).join('.');
  throw new CountersignError('bad-input', `The hook's payload is not valid: ${field || 'it'} ${faultOf(issue)}.`);
}

function faultOf({ input, kind, type, expected }: v.BaseIssue<unknown>): string {
  if (input === undefined) return 'is missing';
  // The one custom schema is that of a raw object.
  if (type === 'custom') return 'is not an object';
  return kind === 'schema' ? `is not of type ${expected}` : 'is empty';
}

export const Name: v.GenericSchema<string> = v.pipe(v.string(), v.nonEmpty());

const Start = v.object({ source: v.optional(v.string()) });

/** Reads a `SessionStart` payload, whose `source` several hosts have taken over from Claude Code. */
export function startSource(payload: unknown): StartEvent['source'] {
  const { source } = checked(Start, payload);
  return source === 'compact' ? 'continued' : source === 'resume' ? 'resumed' : 'new';
}

/**
 * The event that a payload names, read from text that may be cut off or broken. A tool's input may have a field of the
 * same name, so one of the `gates`, whose failure must block, wins wherever it stands.
 */
export function eventNamedIn(input: string, gates: readonly string[]): string | undefined {
  const names = Array.from(input.matchAll(/"hook_event_name"\s*:\s*"(\w+)"/g), ([, name = '']) => name);
  return names.find((name) => gates.includes(name)) ?? names[0];
}
