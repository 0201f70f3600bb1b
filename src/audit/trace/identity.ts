import { doubleForm, ExactNumber, malformed, type JsonObject } from './json.js';

export interface TraceAction {
  tool: string;
  operation: string;
  resource?: string | null;
  parameters?: JsonObject;
}

const MAX_PARAMETER_DEPTH = 20;

/** The text whose SHA-256 is AgentAck's action identity 2. It is not RFC 8785: numbers and key order differ. */
export function identityText({ tool, operation, resource, parameters = {} }: TraceAction): string {
  const resourceField = typeof resource === 'string' ? `"resource":${JSON.stringify(resource)},` : '';
  const fields = `"operation":${JSON.stringify(operation)},"parameters":${canonical(parameters, 0)},${resourceField}`;
  return `{"action":{${fields}"tool":${JSON.stringify(tool)}},"identity_version":2}`;
}

function canonical(value: unknown, depth: number): string {
  if (depth > MAX_PARAMETER_DEPTH) throw malformed(`action.parameters is nested deeper than ${MAX_PARAMETER_DEPTH}`);
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : doubleForm(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof ExactNumber) return value.canonical;
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1)).join(',')}]`;
  const keys = Object.keys(value).sort(byCodePoint);
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical((value as JsonObject)[key], depth + 1)}`).join(',')}}`;
}

/** JavaScript's own order is by UTF-16 unit, which puts an emoji before U+FF01. */
export function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
