import { unlinkSync } from 'node:fs';
import path from 'node:path';
import type { FileDeletion } from '../proposal.js';

export function deleteFiles(root: string, { paths }: FileDeletion): void {
  for (const file of paths) unlinkSync(path.join(root, file));
}
