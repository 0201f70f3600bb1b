import type { Policy } from '../../policy/schema.js';
import { MEGABYTE } from './budget.js';
import { blobsOf, Store, type UndoSnapshot } from './store.js';

/** A project's snapshots together may hold this many times what one may. */
const TOTAL_CAP_FACTOR = 10;
/** Lowering the cap for one action, even to nothing, does not give up what was already promised. */
const MIN_TOTAL_BYTES = 100 * MEGABYTE;

/** Removes expired snapshots of every project, deleted ones included, then this project's oldest while it is over its cap. */
export function sweep(own: Store, limits: Policy['undo']): void {
  const now = Date.now();
  for (const store of Store.all()) {
    discard(
      store,
      store.snapshots().filter(({ expiresAt }) => Date.parse(expiresAt) <= now),
    );
  }
  discard(own, beyondCap(own, Math.max(MIN_TOTAL_BYTES, limits.max_megabytes * MEGABYTE * TOTAL_CAP_FACTOR)));
}

/** The oldest snapshots that do not fit. Content that several share counts once. */
function beyondCap(store: Store, cap: number): UndoSnapshot[] {
  const snapshots = store.snapshots();
  if (snapshots.reduce((sum, { bytes }) => sum + bytes, 0) <= cap) return [];
  const counted = new Set<string>();
  let total = 0;
  return snapshots.filter((snapshot, index) => {
    for (const name of blobsOf(store.contents(snapshot))) {
      if (!counted.has(name)) total += store.sizeOf(name);
      counted.add(name);
    }
    return index > 0 && total > cap;
  });
}

/** `snapshots` are newest first. A blob used after the newest of them may belong to a save that is still under way. */
function discard(store: Store, snapshots: UndoSnapshot[]): void {
  const [newest] = snapshots;
  if (!newest) return;
  for (const { id } of snapshots) store.remove(id);
  store.dropUnusedBlobs(Date.parse(newest.savedAt));
}
