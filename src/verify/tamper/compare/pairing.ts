const MAX_COMPARISONS = 100_000;

/** Pairs old things with new ones, in passes that go from sure to likely. */
export class Pairing<T> {
  readonly pairs = new Map<T, T>();
  readonly #taken = new Set<T>();

  unpaired(olds: readonly T[]): T[] {
    return olds.filter((old) => !this.pairs.has(old));
  }

  free(news: readonly T[]): T[] {
    return news.filter((item) => !this.#taken.has(item));
  }

  pair(old: T, item: T): void {
    this.pairs.set(old, item);
    this.#taken.add(item);
  }

  /** Pairs those with the same key, in order. */
  byKey(olds: readonly T[], news: readonly T[], key: (item: T) => string): void {
    const waiting = this.unpaired(olds);
    if (waiting.length === 0) return;
    const candidates = groupBy(this.free(news).toReversed(), key);
    for (const old of candidates.size > 0 ? waiting : []) {
      const match = candidates.get(key(old))?.pop();
      if (match) this.pair(old, match);
    }
  }

  /** Gives each old thing the first candidate that covers it. One candidate may cover several. */
  cover(olds: readonly T[], candidates: readonly T[], covers: (item: T, old: T) => boolean = () => true): void {
    for (const old of this.unpaired(olds)) {
      const match = candidates.find((candidate) => covers(candidate, old));
      if (match) this.pair(old, match);
    }
  }

  /** Pairs the most alike first, down to a score of `least`. */
  byScore(olds: readonly T[], news: readonly T[], least: number, score: (old: T, item: T) => number): void {
    const [waiting, free] = [this.unpaired(olds), this.free(news)];
    // Scoring every pair is quadratic, so in a huge change each is compared with its neighbours only.
    const reach = Math.ceil(MAX_COMPARISONS / Math.max(1, waiting.length));
    const scored = waiting.flatMap((old, index) => {
      const start = Math.max(0, Math.floor((index * free.length) / waiting.length - reach));
      return free.slice(start, start + 2 * reach).map((item) => ({ old, item, score: score(old, item) }));
    });
    for (const { old, item } of scored.filter((pair) => pair.score >= least).sort((a, b) => b.score - a.score)) {
      if (!this.pairs.has(old) && !this.#taken.has(item)) this.pair(old, item);
    }
  }
}

export function groupBy<T>(items: readonly T[], key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name) ?? [];
    group.push(item);
    groups.set(name, group);
  }
  return groups;
}

export function cached<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\d_]+/gu));
}

/** The share of their words that two texts have in common, from 0 to 1. */
export function likeness(left: ReadonlySet<string>, right: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of left) if (right.has(word)) shared++;
  return shared / Math.max(1, left.size + right.size - shared);
}
