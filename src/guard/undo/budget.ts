import { systemCode } from '../../core/errors.js';

/** Why something could not be saved, in the words that a question uses. */
export const GAPS = {
  'size-cap': 'it is over the size cap (undo.max_megabytes)',
  'disk-full': 'the disk is full',
  deadline: 'saving ran out of time',
  unreadable: 'reading or storing it failed',
  'state-folder': 'the action would also destroy the folder that holds saved work',
} as const;

export type UndoGap = keyof typeof GAPS;

export const MEGABYTE = 2 ** 20;

/** The bytes and the time that one save may use, and the first reason that it left something out. */
export class Budget {
  readonly deadline: number | undefined;
  gap: UndoGap | undefined;
  bytes: number = 0;
  readonly #maxBytes: number;

  constructor(maxBytes: number, deadline: number | undefined) {
    this.#maxBytes = maxBytes;
    this.deadline = deadline;
  }

  /** Whether there is time left, and room for `bytes` more. A no is recorded as the gap. */
  allows(bytes: number): boolean {
    if (this.#isLate()) this.gap ??= 'deadline';
    else if (this.bytes + bytes > this.#maxBytes) this.gap ??= 'size-cap';
    else return true;
    return false;
  }

  /** One failure costs one item, not the whole snapshot. */
  attempt<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(systemCode(error) ?? '')) this.gap ??= 'disk-full';
      else this.gap ??= this.#isLate() ? 'deadline' : 'unreadable';
      return undefined;
    }
  }

  #isLate(): boolean {
    return this.deadline !== undefined && Date.now() >= this.deadline;
  }
}
