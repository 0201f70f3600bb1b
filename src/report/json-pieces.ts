const BATCH = 200;

/**
 * `JSON.stringify(document, null, 2)` and a line end, in pieces. The report on a million events is larger than the
 * longest string, and would double the memory that a smaller one needs.
 */
export function* jsonPieces(document: object): Generator<string> {
  yield* piecesOf(document, '\n');
  yield '\n';
}

function* piecesOf(value: unknown, margin: string): Generator<string> {
  const indented = (part: unknown): string => JSON.stringify(part, null, 2).replaceAll('\n', margin);
  if (!holdsLongList(value)) {
    yield indented(value);
  } else if (isLongList(value)) {
    for (let start = 0; start < value.length; start += BATCH) {
      const items = indented(value.slice(start, start + BATCH)).slice(1, -`${margin}]`.length);
      yield `${start === 0 ? '[' : ','}${items}`;
    }
    yield `${margin}]`;
  } else {
    const isList = Array.isArray(value);
    const members = Object.entries(value).filter(([, member]) => isList || member !== undefined);
    yield isList ? '[' : '{';
    for (const [index, [key, member]] of members.entries()) {
      yield `${index === 0 ? '' : ','}${margin}  ${isList ? '' : `${JSON.stringify(key)}: `}`;
      yield* piecesOf(member ?? null, `${margin}  `);
    }
    yield `${margin}${isList ? ']' : '}'}`;
  }
}

function isLongList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > BATCH;
}

function holdsLongList(value: unknown): value is object {
  return isLongList(value) || (typeof value === 'object' && value !== null && Object.values(value).some(holdsLongList));
}
