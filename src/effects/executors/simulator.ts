import { closeSync, fsyncSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readTextIfPresent } from '../../platform/files.js';
import { withLock } from '../../platform/lock.js';
import type { Payment } from '../proposal.js';

/** A line of the simulator's books. */
export interface Transfer {
  at: string;
  reference: string;
  payee: string;
  amount_minor: number;
  currency: string;
}

export interface SimulatorSettings {
  /** A file with one JSON line for each transfer. */
  books: string;
  /** Minor units, by currency. */
  openingBalances: Record<string, number>;
}

/** Moves no real money. It pays whenever it is asked, even twice, so that nothing here can hide a double commit. */
export function simulateTransfer(
  { books, openingBalances }: SimulatorSettings,
  payment: Payment,
  reference: string,
): void {
  const { payee, amount_minor, currency } = payment;
  mkdirSync(path.dirname(books), { recursive: true });
  withLock(`${books}.lock`, () => {
    const written = readTextIfPresent(books) ?? '';
    let funds = openingBalances[currency] ?? 0;
    for (const line of written.match(/\S[^\n]*/g) ?? []) {
      const earlier = JSON.parse(line) as Transfer;
      if (earlier.currency === currency) funds -= earlier.amount_minor;
    }
    if (funds < amount_minor) throw new Error('the simulator has insufficient funds');
    const transfer: Transfer = { at: new Date().toISOString(), reference, payee, amount_minor, currency };
    const descriptor = openSync(books, 'a');
    try {
      writeFileSync(descriptor, `${/[^\n]$/.test(written) ? '\n' : ''}${JSON.stringify(transfer)}\n`);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}
