import { attempt } from './errors.js';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Undefined unless the text is a JSON object. Its fields are not checked. */
export function parseObject<Shape>(text: string): Shape | undefined {
  // Trimming also drops a byte-order mark.
  const value = attempt((): unknown => JSON.parse(text.trimStart()));
  return isObject(value) ? (value as Shape) : undefined;
}
