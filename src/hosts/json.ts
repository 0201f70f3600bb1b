import { readText } from '../platform/files.js';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Undefined unless the text is a JSON object. Its fields are not checked. */
export function parseObject<Shape>(text: string): Shape | undefined {
  try {
    // Trimming also drops a byte-order mark.
    const value: unknown = JSON.parse(text.trimStart());
    return isObject(value) ? (value as Shape) : undefined;
  } catch {
    return undefined;
  }
}

/** The same for a file. A host ignores one that it cannot read, and so does this. */
export function readObject<Shape>(file: string): Shape | undefined {
  try {
    return parseObject(readText(file));
  } catch {
    return undefined;
  }
}
