import type { Attempt } from '../effect.js';
import type { RowDeletion } from '../proposal.js';

const ROWS_CHANGED = 'SELECT coalesce(sum(n_tup_del + n_tup_upd), 0)::int AS count FROM pg_stat_xact_user_tables';
/** The commit's own timeout is what counts. This only frees a connection that has gone dead. */
const LONGEST_QUERY_MS = 600_000;

/** Deletes the rows that the person sealed, as they were then, or nothing. */
export async function deleteRows(
  url: string,
  { table, column, values }: RowDeletion,
  { state, signal }: Attempt,
): Promise<void> {
  const { inTransaction, quoteName } = await import('../../platform/postgres.js');
  await inTransaction(
    url,
    async (query) => {
      await query("SET LOCAL timezone = 'UTC'");
      const changed = async (): Promise<number> => (await query<{ count: number }>(ROWS_CHANGED))[0]?.count ?? 0;
      const before = await changed();
      const [gone] = await query<{ content: string | null }>(
        `WITH gone AS (
         DELETE FROM ${quoteName(...table.split('.'))} AS t WHERE t.${quoteName(column)} = ANY ($1)
         RETURNING sha256(convert_to(to_jsonb(t.*)::text, 'UTF8')) AS hash)
       SELECT encode(sha256(string_agg(hash, '' ORDER BY hash)), 'hex') AS content FROM gone`,
        [values],
      );
      if (gone?.content !== state.content) throw new Error('the rows changed at the last moment, so none was deleted');
      // Deferred triggers would otherwise run after the count.
      await query('SET CONSTRAINTS ALL IMMEDIATE');
      if ((await changed()) - before !== state.rows)
        throw new Error('a cascade or a trigger would change rows that were not sealed, so none was deleted');
      signal.throwIfAborted();
    },
    LONGEST_QUERY_MS,
  );
}
