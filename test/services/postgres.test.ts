import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { postgresGrantStore } from '../../src/approvals/postgres-grants.js';
import { rowDeletion } from '../../src/effects/builtin.js';
import { sealManifest } from '../../src/effects/manifest.js';
import { openDatabase } from '../../src/platform/postgres.js';
import { testStore } from '../effects/store-contract.js';
import { ASHA, asha, makeDesk } from '../effects/support.js';
import { countersign, makeFolder, makeRepository, writeFiles } from '../support/world.js';

const URL_OF_SERVER = process.env.TEST_POSTGRES_URL;
if (!URL_OF_SERVER) throw new Error('Run these tests with .ci/services, which starts PostgreSQL.');

async function makeDatabase(setUp = '') {
  const name = `test_${randomUUID().slice(0, 8)}`;
  const server = openDatabase(URL_OF_SERVER!);
  await server.query(`CREATE DATABASE ${name}`);
  await server.close();
  const url = URL_OF_SERVER!.replace(/\w+$/, name);
  const database = openDatabase(url);
  onTestFinished(() => database.close());
  await database.query(setUp);
  const ids = async (table = 'orders') =>
    (await database.query(`SELECT id FROM ${table} ORDER BY id`)).map(({ id }) => id);
  return { url, query: database.query, ids };
}

describe('the store in PostgreSQL', () => {
  testStore(URL_OF_SERVER);

  test('is created once by replicas that start together, and a later format is refused', async () => {
    const { url, query } = await makeDatabase();
    const stores = Array.from({ length: 8 }, () => postgresGrantStore(url));
    expect((await Promise.all(stores.map((store) => store.list()))).flat()).toEqual([]);
    await Promise.all(stores.map(async (store) => store.close?.()));
    await query('UPDATE countersign.version SET version = 2');
    await expect(postgresGrantStore(url).list()).rejects.toThrow('has format 2');
  });

  test('names neither URL nor password when it cannot connect', async () => {
    const wrong = Object.assign(new URL(URL_OF_SERVER), { password: 'wrong-horse' }).href;
    for (const url of [wrong, wrong.replace('postgres:', 'mysql:'), wrong.replace('wrong-horse', 'wrong/horse')]) {
      const error = await postgresGrantStore(url)
        .list()
        .catch((thrown) => thrown);
      expect(error.name).toBe('CountersignError');
      expect(`${error.stack}${JSON.stringify(error.cause)}`).not.toContain('horse');
    }
  });
});

describe('deleting rows', () => {
  const ORDERS = `CREATE TABLE orders (id int PRIMARY KEY, name text, at timestamptz DEFAULT now()); INSERT INTO orders VALUES (1, 'a'), (2, 'b'), (3, 'c');`;
  const DELETION = { type: 'data.delete', table: 'orders', column: 'id', values: [1, 2] };
  const deskFor = (effect) => makeDesk({ effects: [effect], allow: { 'data.delete': ['table:public.*'] } });

  test('works through the command, with a second replica sharing the grant', async () => {
    const { url, ids } = await makeDatabase(ORDERS);
    const settings = `[effects]\nstore_url_env = "DB"\nrows.url_env = "DB"\nallow."data.delete" = ["table:public.orders"]\napprovers = [{ name = "Asha", key = "${ASHA.key}" }]\n`;
    const root = makeRepository({ 'countersign.toml': settings });
    const replica = () => {
      const env = { DB: url, COUNTERSIGN_HOME: makeFolder('state') };
      countersign(root, ['trust', '--activate'], { env });
      return (...args: string[]) => JSON.parse(countersign(root, ['effect', ...args, '--json'], { env }).stdout);
    };
    const [first, second] = [replica(), replica()];
    const manifest = first('prepare', JSON.stringify(DELETION));
    writeFiles(root, { 'sealed.json': JSON.stringify(sealManifest(manifest, asha.privateKey)) });
    first('accept', 'sealed.json');
    expect(second('commit', manifest.id, JSON.stringify(DELETION))).toMatchObject({
      status: 'witnessed',
      executed: true,
    });
    expect(first('commit', manifest.id, JSON.stringify(DELETION))).toMatchObject({
      status: 'witnessed',
      executed: false,
    });
    expect(await ids()).toEqual([3]);
  });

  test('takes names and values as text', async () => {
    const odd = `"x""; DROP TABLE orders; --"`;
    const { url, ids } = await makeDatabase(
      `${ORDERS} CREATE TABLE ${odd} (id int, t text, "a ""b" text); INSERT INTO ${odd} VALUES (1, '', ''' OR true --'), (2, '', 'keep')`,
    );
    const deletion = {
      type: 'data.delete',
      table: 'x"; DROP TABLE orders; --',
      column: 'a "b',
      values: ["' OR true --"],
    };
    expect(await deskFor(rowDeletion({ url })).carryOut(deletion)).toMatchObject({ status: 'witnessed' });
    expect([await ids(odd), await ids()]).toEqual([[2], [1, 2, 3]]);
  });

  test('keeps rows that changed after the seal, even at the last moment', async () => {
    const { url, query, ids } = await makeDatabase(ORDERS);
    const effect = rowDeletion({ url });
    const change = () => query(`UPDATE orders SET name = name || 'x' WHERE id = 1`);
    const desk = deskFor({
      ...effect,
      execute: async (...args) => change().then(() => effect.execute(...args)),
    });
    const { id } = await desk.seal(DELETION);
    await change();
    expect(await desk.commit(id, DELETION)).toMatchObject({ rule: 'CS-SEAL-004' });
    expect(await desk.carryOut(DELETION)).toMatchObject({
      status: 'pending',
      reason: expect.stringContaining('last moment'),
    });
    expect(await ids()).toEqual([1, 2, 3]);
  });

  test('does not cascade into rows that nobody sealed', async () => {
    const { url, ids } = await makeDatabase(
      `${ORDERS} CREATE TABLE items (id int REFERENCES orders ON DELETE CASCADE); INSERT INTO items VALUES (1)`,
    );
    expect(await deskFor(rowDeletion({ url })).carryOut(DELETION)).toMatchObject({
      reason: expect.stringContaining('cascade'),
    });
    expect([await ids(), await ids('items')]).toEqual([[1, 2, 3], [1]]);
  });

  test('does not take rows that are hidden from the witness for deleted', async () => {
    const role = `reader_${randomUUID().slice(0, 8)}`;
    const { url, query } = await makeDatabase(
      `${ORDERS} CREATE ROLE ${role} LOGIN PASSWORD '${role}'; GRANT SELECT ON orders TO ${role}`,
    );
    const effect = rowDeletion({
      url,
      witnessUrl: Object.assign(new URL(url), { username: role, password: role }).href,
    });
    const desk = deskFor({ ...effect, execute: () => query('ALTER TABLE orders ENABLE ROW LEVEL SECURITY') });
    expect(await desk.carryOut(DELETION)).toMatchObject({ status: 'unwitnessed' });
  });
});
