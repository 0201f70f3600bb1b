import { CountersignError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import { readTextIfPresent } from '../../platform/files.js';
import type { Witness } from '../effect.js';
import type { SimulatorSettings, Transfer } from '../executors/simulator.js';
import { money } from '../money.js';
import type { Payment } from '../proposal.js';

/** Reads the simulator's books from the disk. */
export function booksWitness({ books, openingBalances }: SimulatorSettings): Witness<Payment> {
  const transfers = (): Transfer[] =>
    (readTextIfPresent(books) ?? '').split('\n').flatMap((line) => (line.trim() ? (JSON.parse(line) as Transfer) : []));
  return {
    name: 'payment.simulator.books',
    async state({ currency, amount_minor: amount }) {
      const paid = transfers().reduce((sum, one) => sum + (one.currency === currency ? one.amount_minor : 0), 0);
      const balance = (openingBalances[currency] ?? 0) - paid;
      if (balance < amount)
        throw new CountersignError('refused', `The simulator's balance is only ${money(balance, currency)}.`);
      return { balance: money(balance, currency) };
    },
    async observe({ payee, currency, amount_minor: amount }, { key, since }) {
      const related = transfers().filter((one) =>
        key ? one.reference === key : one.payee === payee && new Date(one.at) >= since,
      );
      const [transfer, another] = related;
      if (!transfer) return { found: 'nothing', detail: "The simulator's books hold no such transfer." };
      if (another)
        return {
          found: 'different',
          detail: `The simulator's books hold ${counted(related.length, 'such transfer')}.`,
        };
      const isSame = transfer.payee === payee && transfer.currency === currency && transfer.amount_minor === amount;
      const detail = `The simulator's books hold one transfer of ${money(transfer.amount_minor, transfer.currency)} to ${transfer.payee}.`;
      return { found: isSame ? 'done' : 'different', detail };
    },
  };
}
