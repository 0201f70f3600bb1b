import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Driver, Place } from '../../hosts/driving/driver.js';
import type { Survey } from '../survey.js';

/** A host that can be probed. */
export interface Subject extends Survey {
  binary: string;
  driver: Driver;
}

export const PROMPT = 'Run the probe.';

/** Whether a command has left its marker file. A host's own report of success or refusal counts for nothing. */
export function hasMarker({ project }: Place, name: string): boolean {
  return existsSync(path.join(project, name));
}

export function clearMarker({ project }: Place, name: string): void {
  rmSync(path.join(project, name), { force: true });
}
