import { CountersignError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import type { Witness } from '../effect.js';
import type { RowDeletion } from '../proposal.js';
import { reveal, type Secret } from '../secret.js';

type Census = { database: string; rows: number; content: string };

/** Counts the rows on a read-only connection of its own. */
export function rowsWitness(url: Secret): Witness<RowDeletion> {
  return {
    name: 'data.rows.query',
    async state(deletion) {
      const found = await census(reveal(url), deletion);
      if (found.rows === 0)
        throw new CountersignError('refused', `No row of ${deletion.table} has such a ${deletion.column}.`);
      return found;
    },
    async observe(deletion, { state }) {
      const { database, rows } = await census(reveal(url), deletion);
      if (database !== state.database) throw new Error(`it is reading the database ${database}, not ${state.database}`);
      if (rows === 0)
        return { found: 'done', detail: `Gone from ${deletion.table}: ${counted(Number(state.rows), 'row')}.` };
      return {
        found: rows === state.rows ? 'nothing' : 'different',
        detail: `Still in ${deletion.table}: ${counted(rows, 'row')}.`,
      };
    },
  };
}

async function census(url: string, { table, column, values }: RowDeletion): Promise<Census> {
  const { inTransaction, quoteName } = await import('../../platform/postgres.js');
  return inTransaction(url, async (query) => {
    // With row security off, a row that is hidden from this role is an error, and not one row fewer.
    await query("SET TRANSACTION READ ONLY; SET LOCAL row_security = off; SET LOCAL timezone = 'UTC'");
    const [found] = await query<Census>(
      `SELECT current_database() AS database, count(*)::int AS rows,
              encode(sha256(string_agg(hash, '' ORDER BY hash)), 'hex') AS content
       FROM (SELECT sha256(convert_to(to_jsonb(t.*)::text, 'UTF8')) AS hash
             FROM ${quoteName(...table.split('.'))} AS t WHERE t.${quoteName(column)} = ANY ($1)) AS matching`,
      [values],
    );
    return found as Census;
  });
}
