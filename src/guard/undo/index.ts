export { listSnapshots } from './find.js';
export { restoreSnapshot, type Restoration } from './restore.js';
export { saveForUndo, type SaveOptions } from './save.js';
export type { UndoSnapshot } from './store.js';
