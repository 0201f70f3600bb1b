import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recogniseSql } from '../../src/guard/programs/index.js';
import { sqlHarms } from '../../src/guard/programs/sql/statements.js';

const subjects = (sql: string) => recogniseSql(sql).flatMap((match) => match.subjects);

test.each([
  ['DROP/**/TABLE public."Users", orders CASCADE', ['database.drop:public.users', 'database.drop:orders']],
  ["SELECT 'it''s'; -- fine\ndrop schema shop", ['database.drop:shop']],
  ['ALTER TABLE users ADD a int, DROP COLUMN b', ['database.drop:users']],
  ['/*!40000 DROP DATABASE IF EXISTS `shop`*/;', ['database.drop:shop']],
  ['DO $$ BEGIN DROP TABLE users; END $$', ['database.drop:users']],
  ["DO $b$ BEGIN FOR r IN (SELECT 1) LOOP EXECUTE 'DROP TABLE a'; END LOOP; END $b$", ['database.drop:a']],
  ["IF OBJECT_ID('a') IS NOT NULL DROP TABLE a\nGO", ['database.drop:a']],
  ['CREATE TABLE IF NOT EXISTS a (x int); DROP TABLE a', ['database.drop:a']],
  ['DROP TABLE a; CREATE TABLE a (x int)', ['database.drop:a']],
  ['BEGIN; DROP TABLE a; COMMIT; ROLLBACK', ['database.drop:a']],
  ['BEGIN; DROP TABLE a; SAVEPOINT s; ROLLBACK TO s; COMMIT', ['database.drop:a']],
  ['DELETE FROM a; ROLLBACK', ['database.all-rows:a']],
  ['DELETE FROM a -- WHERE id = 1', ['database.all-rows:a']],
  ['DELETE FROM a WHERE id = 1 OR (1 = 1)', ['database.all-rows:a']],
  ["DELETE FROM a WHERE 'x'='x' AND true RETURNING *", ['database.all-rows:a']],
  ['DELETE FROM a WHERE id > 0', ['database.all-rows:a']],
  ["DELETE FROM a WHERE name LIKE '%'", ['database.all-rows:a']],
  ['UPDATE a SET x = (SELECT y FROM b WHERE b.id = 1)', ['database.all-rows:a']],
  ["UPDATE a SET note = 'see WHERE clause'", ['database.all-rows:a']],
  ['WITH gone AS (DELETE FROM a RETURNING *) SELECT count(*) FROM gone', ['database.all-rows:a']],
  ['WITH b AS (SELECT 1 WHERE x) DELETE FROM a', ['database.all-rows:a']],
  ['EXPLAIN (ANALYZE) DELETE FROM a', ['database.all-rows:a']],
  ["SELECT 'C:\\'; TRUNCATE TABLE ONLY a", ['database.all-rows:a']],
])('%s', (sql, expected) => expect(subjects(sql)).toEqual(expected));

test.each([
  "INSERT INTO log VALUES ('; DROP TABLE users; --')",
  "SELECT E'\\'; DROP TABLE users'",
  '/* DROP TABLE users; */ SELECT "drop", truncate(1.5, 0) FROM a FOR UPDATE',
  'WITH a AS (SELECT 1) SELECT * FROM a FOR UPDATE',
  'DELETE FROM a WHERE 1 = 1 AND id = 7',
  'DELETE FROM a WHERE 1 = 0',
  'DELETE FROM a WHERE retries > 0',
  'DELETE FROM a WHERE id BETWEEN 1 AND 5',
  'DELETE FROM a LIMIT 10',
  'INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET x = 1',
  'ALTER TABLE a ALTER COLUMN b DROP NOT NULL, DROP CONSTRAINT c',
  'CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)',
  'CREATE TEMP TABLE a (b int); DELETE FROM a; DROP TABLE a',
  'CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a; DROP TABLE b; $$ LANGUAGE sql',
  'CREATE OR REPLACE VIEW v AS SELECT 1; DROP VIEW v',
  'GRANT DELETE, TRUNCATE ON a TO b',
  'START TRANSACTION; DELETE FROM a; SELECT 1; ROLLBACK;',
  'EXPLAIN UPDATE a SET b = 1',
])('%s loses nothing', (sql) => expect(subjects(sql)).toEqual([]));

test('MySQL cannot roll back a drop, and has its own escapes and comments', () => {
  expect(sqlHarms('BEGIN; DROP TABLE a; ROLLBACK', 'mysql')).toHaveLength(1);
  expect(sqlHarms("SELECT 'it\\'s'; # don't\nDROP TABLE a", 'mysql')).toHaveLength(1);
});

test('quoted text is never a statement, and never hides the next one', () => {
  const text = fc.array(fc.constantFrom("'", ';', '--', '/*', '\n', '$$', '"', '\\', ' DROP TABLE b '), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(text, (parts) => {
      const literal = `'${parts.join('').replaceAll("'", "''")}'`;
      expect(subjects(`SELECT ${literal}; DROP TABLE a`)).toEqual(['database.drop:a']);
    }),
    { seed: 1, numRuns: 500 },
  );
});
