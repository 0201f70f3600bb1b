import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { ifPresent, listFolder } from '../../platform/files.js';

/** Removes the files in `folder` that were last written over `keptMs` ago. */
export function removeStaleFiles(folder: string, keptMs: number): void {
  for (const file of listFolder(folder).map((name) => path.join(folder, name))) {
    if (Date.now() - (ifPresent(() => statSync(file).mtimeMs) ?? 0) > keptMs) rmSync(file, { force: true });
  }
}
