import type { Policy } from '../../policy/schema.js';
import { MEGABYTE } from './budget.js';
import { Store, type UndoSnapshot } from './store.js';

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
  let room = Math.max(MIN_TOTAL_BYTES, limits.max_megabytes * MEGABYTE * TOTAL_CAP_FACTOR);
  discard(
    own,
    own.snapshots().filter(({ bytes }, index) => (room -= bytes) < 0 && index > 0),
  );
}

/** `snapshots` are newest first. A blob used after the newest of them may belong to a save that is still under way. */
function discard(store: Store, snapshots: UndoSnapshot[]): void {
  const [newest] = snapshots;
  if (!newest) return;
  for (const { id } of snapshots) store.remove(id);
  store.dropUnusedBlobs(Date.parse(newest.savedAt));
}
