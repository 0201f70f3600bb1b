const BATCH = 200;

/**
 * `JSON.stringify(value, null, 2)` in pieces. The report on a million events is larger than the longest string,
 * and would double the memory that a smaller one needs.
 */
export function* jsonPieces(value: unknown, margin: string = '\n'): Generator<string> {
  const indented = (part: unknown): string => JSON.stringify(part, null, 2).replaceAll('\n', margin);
  if (!holdsLongList(value)) {
    yield indented(value);
  } else if (Array.isArray(value)) {
    for (let start = 0; start < value.length; start += BATCH) {
      const items = indented(value.slice(start, start + BATCH)).slice(1, -`${margin}]`.length);
      yield `${start === 0 ? '[' : ','}${items}`;
    }
    yield `${margin}]`;
  } else {
    const fields = Object.entries(value as object).filter(([, field]) => field !== undefined);
    for (const [index, [key, field]] of fields.entries()) {
      yield `${index === 0 ? '{' : ','}${margin}  ${JSON.stringify(key)}: `;
      yield* jsonPieces(field, `${margin}  `);
    }
    yield `${margin}}`;
  }
}

function holdsLongList(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > BATCH;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsLongList);
}
