export type { Check, CheckKind, Receipt } from './check.js';
export { discoverChecks, discoverEveryCheck } from './discover.js';
export { filesOnDisk, type ProjectFiles } from './files.js';
export { narrowCheck } from './narrow.js';
export { runCheck } from './run.js';
export { prepareScratch } from './scratch.js';
