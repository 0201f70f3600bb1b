export { settingOf, type Check, type CheckKind, type Receipt } from './check.js';
export { discoverChecks, discoverEveryCheck, type Wanted } from './discover.js';
export { filesOnDisk, type ProjectFiles } from './files.js';
export { unlessBroken } from './folder.js';
export { isNamedInPath, isUnder } from './layout.js';
export { narrowCheck } from './narrow.js';
export { runCheck } from './run.js';
export { prepareScratch } from './scratch.js';
