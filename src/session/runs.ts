import path from 'node:path';
import { CountersignError } from '../core/errors.js';
import { Git } from '../platform/git.js';
import type { Project } from '../platform/project.js';
import { readStored, writeStored } from '../platform/stored.js';

/** Commands that are run outside an agent under one `--run-id`. They share a ledger, a baseline and their receipts. */
export interface Run {
  ledger: string;
  folder: string;
  /** HEAD at the run's first command. */
  base: string | undefined;
}

const VERSION = 1;

/** The run, begun now if this is its first command. */
export function openRun(project: Project, id: string): Run {
  if (!/^\w[\w.-]{0,63}$/.test(id))
    throw new CountersignError('usage', '--run-id takes up to 64 letters, digits, dots, dashes and underscores.');
  const ledger = `run-${id}`;
  const folder = path.join(project.state, 'sessions', ledger);
  const file = path.join(folder, 'run.json');
  const stored = readStored<Partial<Pick<Run, 'base'>>>(file, VERSION);
  if (stored) return { ledger, folder, base: stored.base };
  const base = project.inGit ? new Git(project.root).commitOf('HEAD') : undefined;
  writeStored(file, VERSION, { base });
  return { ledger, folder, base };
}
