import { rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ifPresent, listFolder } from '../platform/files.js';
import type { Project } from '../platform/project.js';

const DAY_MS = 24 * 3600 * 1000;
/** As long as the hosts keep a session that can be resumed. */
const KEPT_DAYS = 30;

export function isExpired(takenAt: string): boolean {
  return Date.now() - Date.parse(takenAt) > KEPT_DAYS * DAY_MS;
}

/** Once a day, drops the working state and baselines of old sessions. Ledgers stay until a person prunes them. */
export function sweep(project: Project): void {
  const marker = path.join(project.state, 'swept');
  if (ageInDays(marker) < 1) return;
  writeFileSync(marker, '');
  const inside = (folder: string): string[] => listFolder(folder).map((name) => path.join(folder, name));
  // Git renews an object's time whenever a snapshot uses it again. The margin covers a resumed session that runs on.
  const objects = inside(path.join(project.state, 'objects')).flatMap(inside);
  for (const entry of [...inside(path.join(project.state, 'sessions')), ...objects]) {
    if (ageInDays(entry) > 2 * KEPT_DAYS) rmSync(entry, { recursive: true, force: true });
  }
}

function ageInDays(file: string): number {
  return (Date.now() - (ifPresent(() => statSync(file))?.mtimeMs ?? 0)) / DAY_MS;
}
