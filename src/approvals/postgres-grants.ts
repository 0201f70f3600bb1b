import { sha256 } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import type { Database, Query } from '../platform/postgres.js';
import type { Grant, GrantStore } from './grants.js';

const VERSION = 1;

/** `json`, because `jsonb` refuses a NUL in a string. */
const CREATE_SCHEMA = `
  CREATE SCHEMA IF NOT EXISTS countersign;
  CREATE TABLE countersign.version AS SELECT ${VERSION} AS version;
  CREATE TABLE countersign.grants (digest text PRIMARY KEY, body json NOT NULL);
  CREATE TABLE countersign.facts (
    name text PRIMARY KEY, body json NOT NULL, at timestamptz NOT NULL DEFAULT now(), keep_until timestamptz);
  CREATE INDEX ON countersign.facts (keep_until)`;

/** For replicas that share their grants. It connects, and creates the schema `countersign`, on first use. */
export function postgresGrantStore(url: string): GrantStore {
  let opening: Promise<Database> | undefined;
  async function bodies<Body>(sql: string, ...values: unknown[]): Promise<Body[]> {
    opening ??= open(url).catch((error: unknown) => {
      // An outage must not outlast itself.
      opening = undefined;
      throw error;
    });
    const rows = await (await opening).query<{ body: Body }>(sql, values);
    return rows.map(({ body }) => body);
  }
  return {
    async put(grant) {
      const sql = 'INSERT INTO countersign.grants VALUES ($1, $2) ON CONFLICT (digest) DO UPDATE SET body = $2';
      await bodies(sql, grant.digest, JSON.stringify(grant));
    },
    peek: async (digest) => (await bodies<Grant>('SELECT body FROM countersign.grants WHERE digest = $1', digest))[0],
    take: async (digest) =>
      (await bodies<Grant>('DELETE FROM countersign.grants WHERE digest = $1 RETURNING body', digest))[0],
    list: () => bodies<Grant>('SELECT body FROM countersign.grants'),
    async writeOnce(name, fact, keepUntil) {
      const sql = 'INSERT INTO countersign.facts VALUES ($1, $2, now(), $3) ON CONFLICT DO NOTHING RETURNING body';
      return (await bodies(sql, sha256(name), JSON.stringify(fact), keepUntil)).length === 1;
    },
    read: async <Fact>(name: string) =>
      (await bodies<Fact>('SELECT body FROM countersign.facts WHERE name = $1', sha256(name)))[0],
    async prune() {
      await bodies('DELETE FROM countersign.facts WHERE keep_until < $1', new Date());
    },
    async close() {
      const database = opening;
      opening = undefined;
      await (await database)?.close();
    },
  };
}

async function open(url: string): Promise<Database> {
  const database = (await import('../platform/postgres.js')).openDatabase(url);
  try {
    await database.transaction(ensureSchema);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

async function ensureSchema(query: Query): Promise<void> {
  // Replicas start together.
  await query("SELECT pg_advisory_xact_lock(hashtext('countersign'))");
  const tables = await query("SELECT FROM pg_tables WHERE schemaname = 'countersign' AND tablename = 'version'");
  if (tables.length === 0) await query(CREATE_SCHEMA);
  const [found] = await query<{ version: number }>('SELECT version FROM countersign.version');
  if (found?.version !== VERSION) {
    const cause = `The schema countersign in PostgreSQL has format ${found?.version}, not ${VERSION}`;
    throw new CountersignError('state', `${cause}. Upgrade Countersign.`);
  }
}
