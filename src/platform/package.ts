import path from 'node:path';
import { readText } from './files.js';

/** Two levels up from both `src/platform` and `dist/lib`. */
export const PACKAGE_ROOT: string = path.join(import.meta.dirname, '../..');

export function packageVersion(): string {
  return (JSON.parse(readText(path.join(PACKAGE_ROOT, 'package.json'))) as { version: string }).version;
}
