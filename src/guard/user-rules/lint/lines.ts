import type { KeyPath } from '../../../policy/parse.js';

const KEY = /^\s*(\[{0,2})([\w"'. -]+)[=\]]/;

/** Finds the line of a key, or of the nearest table around it, because the TOML parser keeps no positions. */
export function lineFinder(toml: string): (at: KeyPath) => number | undefined {
  const lines = new Map<string, number>();
  const lastIndex = new Map<string, number>();
  let table: KeyPath = [];
  let inLongString = false;
  for (const [index, line] of toml.split('\n').entries()) {
    const [, brackets, dotted] = (inLongString ? undefined : KEY.exec(line)) ?? [];
    if (line.split(/"""|'''/).length % 2 === 0 && !/^\s*#/.test(line)) inLongString = !inLongString;
    if (dotted === undefined) continue;
    const names = dotted.split('.').map((name) => name.trim().replace(/["']/g, ''));
    if (brackets === '[[') lastIndex.set(names.join('.'), (lastIndex.get(names.join('.')) ?? -1) + 1);
    if (brackets) table = withIndexes(names, lastIndex);
    for (const key of prefixesOf(brackets ? table : [...table, ...names])) {
      if (!lines.has(key)) lines.set(key, index + 1);
    }
  }
  return (at) => lines.get(prefixesOf(at).findLast((key) => lines.has(key)) ?? '');
}

/** `[rules.examples]` belongs to the latest `[[rules]]`. */
function withIndexes(names: readonly string[], lastIndex: ReadonlyMap<string, number>): KeyPath {
  return names.flatMap((name, depth) => {
    const index = lastIndex.get(names.slice(0, depth + 1).join('.'));
    return index === undefined ? [name] : [name, index];
  });
}

const DEEPEST_KEY = 6;

function prefixesOf(at: KeyPath): string[] {
  return at.slice(0, DEEPEST_KEY).map((_, depth) => at.slice(0, depth + 1).join('.'));
}
