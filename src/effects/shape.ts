import { statSync } from 'node:fs';
import * as v from 'valibot';
import { ExactNumber, parseStrictly } from '../audit/trace/json.js';
import { CountersignError, messageOf, systemCode } from '../core/errors.js';
import { listed, shorten } from '../core/text.js';
import { readText } from '../platform/files.js';

const MAX_FILE_MEGABYTES = 16;

/** `value` in the schema's shape, or an error that names each field at fault. */
export function shaped<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  what: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  throw new CountersignError('bad-input', `${what} is not valid: ${listed(result.issues.map(faultOf))}.`);
}

function faultOf(issue: v.BaseIssue<unknown>): string {
  const field = shorten(v.getDotPath(issue) ?? 'it', 80);
  if (issue.kind !== 'schema' || issue.type === 'custom') return `${field} ${issue.message}`;
  if (issue.expected === 'never') return `${field} is not a known field`;
  if (issue.received === 'undefined') return `${field} is missing`;
  if (issue.input instanceof ExactNumber && issue.expected?.includes('number'))
    return `${field} must be written in plain digits and be below 2^53, not ${shorten(issue.input.canonical, 40)}`;
  return `${field} must be ${issue.expected}, not ${shorten(issue.received, 40)}`;
}

export function readDocument(file: string): string {
  try {
    if (statSync(file).size <= MAX_FILE_MEGABYTES * 2 ** 20) return readText(file);
  } catch (error) {
    const cause = systemCode(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new CountersignError('bad-input', `Cannot read ${file}: ${cause}.`);
  }
  throw new CountersignError('too-large', `${file} is past the limit of ${MAX_FILE_MEGABYTES} MB.`);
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
