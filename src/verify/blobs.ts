import { decode } from '../platform/files.js';
import type { Git } from '../platform/git.js';

/** Larger files are generated or data, and no check reads them as text. */
const MAX_TEXT_BYTES = 2 * 2 ** 20;
const MAX_BATCH_BYTES = 8 * 2 ** 20;

/** A blob's text with LF line endings. Undefined for a blob that is binary, huge or missing. */
export type BlobReader = (id: string) => string | undefined;

/** Reads nothing until asked. Asking for one of `likely` fetches those that follow it in the same call to git. */
export function blobReader(git: Git, likely: readonly string[] = []): BlobReader {
  const texts = new Map<string, string | undefined>();
  let waiting: Map<string, number> | undefined;
  return (id) => {
    if (!texts.has(id)) {
      waiting ??= sizesOf(git, likely);
      const batch = takeBatch(waiting.has(id) ? waiting : sizesOf(git, [id]), id);
      texts.set(id, undefined);
      for (const [fetched, text] of fetchTexts(git, batch)) texts.set(fetched, text);
    }
    return texts.get(id);
  };
}

/** Only blobs that are small enough to read. */
function sizesOf(git: Git, ids: readonly string[]): Map<string, number> {
  if (ids.length === 0) return new Map();
  const lines = git.text(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` }).split('\n');
  return new Map(
    lines.flatMap((line) => {
      const [id = '', type, size] = line.split(' ');
      return type === 'blob' && Number(size) <= MAX_TEXT_BYTES ? [[id, Number(size)]] : [];
    }),
  );
}

function takeBatch(waiting: Map<string, number>, first: string): Map<string, number> {
  const batch = new Map<string, number>();
  let total = 0;
  for (const [id, size] of waiting) {
    if (id !== first && batch.size === 0) continue;
    if ((total += size) > MAX_BATCH_BYTES) break;
    batch.set(id, size);
    waiting.delete(id);
  }
  return batch;
}

function* fetchTexts(git: Git, batch: Map<string, number>): Generator<[string, string | undefined]> {
  if (batch.size === 0) return;
  const output = git.bytes(['cat-file', '--batch'], { input: `${[...batch.keys()].join('\n')}\n` });
  let offset = 0;
  for (const [id, size] of batch) {
    const start = output.indexOf('\n', offset) + 1;
    const bytes = output.subarray(start, start + size);
    offset = start + size + 1;
    yield [id, bytes.includes(0) ? undefined : decode(bytes).replaceAll('\r\n', '\n')];
  }
}
