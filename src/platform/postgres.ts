import pg from 'pg';
import { CountersignError, messageOf, systemCode } from '../core/errors.js';

export type Query = <Row extends object>(sql: string, values?: unknown[]) => Promise<Row[]>;

export interface Database {
  query: Query;
  /** Commits if `work` returns, and rolls back if it throws. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const CONNECT_MS = 5000;
const QUERY_MS = 15_000;

/** Connects on first use. No error from here holds the URL or its password. */
export function openDatabase(url: string, queryMs: number = QUERY_MS): Database {
  if (!/^postgres(?:ql)?:\/\//.test(url))
    throw new CountersignError('bad-input', 'The database URL must start with postgres:// or postgresql://.');
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: queryMs,
    allowExitOnIdle: true,
  });
  // A lost connection also fails its next query. Unheard, the event would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const queryOn =
    (connection: pg.Pool | pg.PoolClient): Query =>
    async (sql, values) =>
      (await explained(() => connection.query(sql, values))).rows;
  return {
    query: queryOn(pool),
    async transaction(work) {
      const client = await explained(() => pool.connect());
      const query = queryOn(client);
      try {
        await query('BEGIN');
        const result = await work(query);
        await query('COMMIT');
        client.release();
        return result;
      } catch (error) {
        // Dropping the connection rolls back, even when the server no longer answers.
        client.release(true);
        throw error;
      }
    },
    close: () => pool.end(),
  };
}

/** One transaction on a connection of its own. */
export async function inTransaction<T>(url: string, work: (query: Query) => Promise<T>, queryMs?: number): Promise<T> {
  const database = openDatabase(url, queryMs);
  try {
    return await database.transaction(work);
  } finally {
    await database.close();
  }
}

export function quoteName(...parts: string[]): string {
  return parts.map(pg.escapeIdentifier).join('.');
}

async function explained<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    // Not kept as the cause, whose fields may hold the URL.
    throw new CountersignError('state', `PostgreSQL failed: ${messageOf(error) || systemCode(error)}.`);
  }
}
