import path from 'node:path';
import { digest } from '../core/digest.js';
import type { Project } from '../platform/project.js';
import { readStored, writeStored } from '../platform/stored.js';
import type { Check, Receipt } from './checks/index.js';

/** One check on one tree, in the work tree or in a scratch copy. */
export interface RunName {
  check: Check;
  tree: string;
  inScratch: boolean;
}

export interface Remembered {
  receipt: Receipt;
  /** It comes from `countersign verify`, which has no time limit. */
  onRequest: boolean;
}

const VERSION = 1;

/** A session's receipts, and how long each of the project's checks last took. One file each, so that no lock is needed. */
export class Memory {
  readonly #project: Project;
  readonly #sessionFolder: string;

  constructor(project: Project, sessionFolder: string) {
    this.#project = project;
    this.#sessionFolder = sessionFolder;
  }

  recall(run: RunName): Remembered | undefined {
    return readStored<Remembered>(this.#receiptFile(run), VERSION);
  }

  remember(run: RunName, remembered: Remembered): void {
    const { outcome, durationMs } = remembered.receipt;
    const wasCutOff = outcome === 'timed-out';
    // A run that was cut off shows only that it needs clearly longer than it had.
    writeStored(this.#durationFile(run), VERSION, { milliseconds: wasCutOff ? 2 * durationMs : durationMs });
    if (!wasCutOff) writeStored(this.#receiptFile(run), VERSION, remembered);
  }

  expectedMilliseconds(run: RunName): number {
    const last = (name: RunName): number | undefined =>
      readStored<{ milliseconds: number }>(this.#durationFile(name), VERSION)?.milliseconds;
    return last(run) ?? last({ ...run, inScratch: false }) ?? 0;
  }

  /** Notes that `later` is `tree` with nothing more than what its checks left behind. */
  equate(later: string, tree: string): void {
    writeStored(this.#sameFile(later), VERSION, { tree });
  }

  /** The digest under which this tree's receipts are kept. */
  original(tree: string): string {
    return readStored<{ tree: string }>(this.#sameFile(tree), VERSION)?.tree ?? tree;
  }

  #receiptFile({ check, tree, inScratch }: RunName): string {
    return path.join(
      this.#sessionFolder,
      'receipts',
      fileName(check.kind, check.command, check.folder, inScratch, tree),
    );
  }

  #sameFile(tree: string): string {
    return path.join(this.#sessionFolder, 'receipts', fileName(tree));
  }

  #durationFile({ check, inScratch }: RunName): string {
    return path.join(this.#project.state, 'durations', fileName(check.command, check.folder, inScratch));
  }
}

function fileName(...parts: unknown[]): string {
  return `${digest(parts).slice(0, 32)}.json`;
}
