import * as v from 'valibot';
import { ExactNumber, parseStrictly } from '../audit/trace/json.js';
import { CountersignError, messageOf } from '../core/errors.js';
import { listed, shorten } from '../core/text.js';
import { readInput } from '../platform/input.js';

export const MAX_DOCUMENT_MEGABYTES = 16;

/** Enough to show a misspelt field beside all those that are missing. */
const MAX_FAULTS_SHOWN = 6;
const PLAIN_TYPES: Record<string, string> = {
  Array: 'a list',
  Object: 'an object',
  string: 'text',
  number: 'a number',
};

/** `value` in the schema's shape, or an error that names each field at fault. */
export function shaped<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  what: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  throw new CountersignError(
    'bad-input',
    `${what} is not valid: ${listed(result.issues.map(faultOf), MAX_FAULTS_SHOWN)}.`,
  );
}

function faultOf(issue: v.BaseIssue<unknown>): string {
  const field = shorten(v.getDotPath(issue) ?? 'it', 80);
  if (issue.kind !== 'schema' || issue.type === 'custom') return `${field} ${issue.message}`;
  if (issue.expected === 'never') return `${field} is not a known field`;
  if (issue.received === 'undefined') return `${field} is missing`;
  if (issue.input instanceof ExactNumber && issue.expected?.includes('number'))
    return `${field} must be written in plain digits and be below 2^53, not ${shorten(issue.input.canonical, 40)}`;
  const plain = (type: string): string => PLAIN_TYPES[type] ?? shorten(type, 200);
  return `${field} must be ${plain(issue.expected ?? '')}, not ${plain(shorten(issue.received, 40))}`;
}

export function readDocument(file: string): string {
  return readInput(file, MAX_DOCUMENT_MEGABYTES);
}

/** Refuses a repeated key, which would let two readers see two documents under one signature. */
export function parseJson(text: string, source: string): unknown {
  try {
    return parseStrictly(text);
  } catch (error) {
    throw new CountersignError('bad-input', `${source}: ${messageOf(error)}.`);
  }
}

export function readJson(file: string): unknown {
  return parseJson(readDocument(file), file);
}
