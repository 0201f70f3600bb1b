import { copyFileSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../../platform/files.js';
import { WINDOWS } from './words.js';

export function isTaken(file: string): boolean {
  return ifPresent(() => lstatSync(file)) !== undefined;
}

/** Windows lets anyone link a folder, as a junction, but not a file. */
export function link(target: string, file: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  if (WINDOWS && ifPresent(() => statSync(target))?.isFile()) copyFileSync(target, file);
  else symlinkSync(target, file, 'junction');
}
