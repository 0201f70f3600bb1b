import type { Verdict } from '../../core/verdict.js';

/** The most entries in any list: what a browser opens at once, and a printer can bear. */
export const MAX_LISTED = 1000;

/** What has no verdict, such as a question or a corrected claim, still says more than a plain pass. */
const GRAVEST_FIRST = ['fail', 'suspect', 'incomplete', undefined, 'pass'] as const;

/** Among equals, the later item comes first. */
export function worstFirst<Item>(items: readonly Item[], toneOf: (item: Item) => Verdict | undefined): Item[] {
  const byTone = new Map(GRAVEST_FIRST.map((tone) => [tone, [] as Item[]]));
  for (const item of items.toReversed()) byTone.get(toneOf(item))?.push(item);
  return ([] as Item[]).concat(...byTone.values());
}
