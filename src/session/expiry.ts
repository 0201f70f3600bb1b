import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ageOf, listFolder } from '../platform/files.js';
import type { Project } from '../platform/project.js';

const DAY_MS = 24 * 3600 * 1000;
/** As long as the hosts keep a session that can be resumed. */
const KEPT_MS = 30 * DAY_MS;

export function isExpired(takenAt: string): boolean {
  return Date.now() - Date.parse(takenAt) > KEPT_MS;
}

/** Once a day, drops the working state and baselines of old sessions. Ledgers stay until a person prunes them. */
export function sweep(project: Project): void {
  const marker = path.join(project.state, 'swept');
  if (ageOf(marker) < DAY_MS) return;
  writeFileSync(marker, '');
  const inside = (folder: string): string[] => listFolder(folder).map((name) => path.join(folder, name));
  // Git renews an object's time whenever a snapshot uses it again. The margin covers a resumed session that runs on.
  const objects = inside(path.join(project.state, 'objects')).flatMap(inside);
  for (const entry of [...inside(path.join(project.state, 'sessions')), ...objects]) {
    if (ageOf(entry) > 2 * KEPT_MS) rmSync(entry, { recursive: true, force: true });
  }
}
