import type { Loss } from '../../core/loss.js';
import type { Project } from '../../platform/project.js';
import type { Policy } from '../../policy/schema.js';

export interface SaveOptions {
  /** What was about to run, with secrets already masked. */
  action: string;
  session?: string;
  limits: Policy['undo'];
  /** Epoch milliseconds. */
  deadline?: number;
}

export type UndoGap = 'size-cap' | 'disk-full' | 'deadline' | 'unreadable';

export type UndoOutcome = { sentence: string } & (
  | { saved: 'whole'; id: string }
  | { saved: 'part'; id: string; reason: UndoGap }
  | { saved: 'nothing'; reason: UndoGap }
);

/** Never throws. */
export function saveForUndo(_project: Project, _losses: readonly Loss[], _options: SaveOptions): UndoOutcome {
  return { saved: 'nothing', reason: 'unreadable', sentence: 'Undo will not be possible.' };
}
