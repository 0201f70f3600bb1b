import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/guard/programs/arguments.js';
import { recognise, type ProgramCall } from '../../src/guard/programs/index.js';
import { matchPattern, patternTokens } from '../../src/guard/programs/pattern.js';
import { TABLES } from '../../src/guard/programs/tables/index.js';

/** Enough of a shell for one simple command: quotes, and variables set before it. */
function callOf(line: string, more: Partial<ProgramCall> = {}): ProgramCall {
  const words = (line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const env = Object.fromEntries(words.slice(0, start).map((word) => word.split('=')));
  return {
    program: words[start]!,
    args: words.slice(start + 1),
    env,
    remote: false,
    readFile: () => undefined,
    ...more,
  };
}

const rulesMet = (line: string, more?: Partial<ProgramCall>) =>
  recognise(callOf(line, more)).map(({ rule }) => rule.id);

const sections = fs
  .readFileSync(path.join(import.meta.dirname, '../data/commands/programs.txt'), 'utf8')
  .split(/^== /m);
const labelled = sections.slice(1).flatMap((section) => {
  const [heading, ...lines] = section.trim().split('\n');
  return lines.map((line) => ({ line, expected: heading === 'nothing' ? [] : [heading] }));
});

test.each(labelled)('$line', ({ line, expected }) => expect(rulesMet(line)).toEqual(expected));

test('--help makes every stopped call harmless', () => {
  const stopped = labelled.filter(({ line, expected }) => expected.length > 0 && !line.includes(' -- '));
  const stillStopped = stopped.filter(({ line }) => {
    const call = callOf(line);
    const isScript = /^(?:python|php)/.test(call.program);
    return recognise({ ...call, args: isScript ? [...call.args, '--help'] : ['--help', ...call.args] }).length > 0;
  });
  expect(stillStopped).toEqual([]);
});

test('a program is in one table only', () => {
  const names = TABLES.flatMap((table) => Object.keys(table));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test('no arguments make it throw', () => {
  const names = TABLES.flatMap((table) => Object.keys(table));
  const known = fc.constantFrom(...labelled.flatMap(({ line }) => callOf(line).args));
  const args = fc.array(fc.oneof(known, fc.string()), { maxLength: 8 });
  fc.assert(
    fc.property(fc.constantFrom(...names), args, fc.string(), (program, given, stdin) => {
      expect(recognise({ ...callOf(program), args: given, stdin, stateUnknown: true })).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

describe('a match', () => {
  test('names the target, without the login in an address', () => {
    const [match] = recognise(callOf('dropdb postgres://app:hunter2@db.example.com/shop'));
    expect(match?.message).toBe('Drops stored data: dropdb postgres://db.example.com/shop');
  });

  test('has the same subjects by another route', () => {
    const subjects = (line: string) => recognise(callOf(line)).flatMap((match) => match.subjects);
    expect(subjects('psql -c "DROP TABLE IF EXISTS Users"')).toEqual(['database.drop:users']);
    expect(subjects('mysql -e "drop table `users`"')).toEqual(['database.drop:users']);
    expect(subjects('podman volume remove pgdata')).toEqual(subjects('docker volume rm pgdata'));
    expect(subjects('dropdb shop')).toEqual(subjects('psql -c "DROP DATABASE shop"'));
  });

  test('leaves a local database file, and a secret that may be captured, to the caller', () => {
    expect(recognise(callOf('sqlite3 a.db "DROP TABLE t"'))[0]?.localFile).toBe('a.db');
    expect(recognise(callOf('sqlite3 a.db "DROP TABLE t"', { remote: true }))[0]).not.toHaveProperty('localFile');
    expect(recognise(callOf('gh auth token'))[0]?.output).toBe('secret');
  });
});

describe('what a call reads', () => {
  const files: Record<string, string> = {
    'wipe.sql': '\ufeff-- Start again\r\n\r\nTRUNCATE users;\r\n',
    'a.js': 'db.a.drop()',
  };
  const readFile = (file: string) => files[file];

  test.each([
    ['psql -f wipe.sql', undefined, 'database.all-rows'],
    ['psql', '\\set ON_ERROR_STOP on\n\\i wipe.sql\n', 'database.all-rows'],
    ['mysql shop -e "source wipe.sql"', undefined, 'database.all-rows'],
    ['sqlite3 a.db', '.mode csv\nDROP TABLE a;', 'database.drop'],
    ['mongosh shop a.js', undefined, 'database.drop'],
    ['redis-cli', 'SELECT 2\r\nflushdb\r\n', 'database.all-rows'],
    ['psql shop', '$(pg_dump --clean staging)\n', 'database.restore'],
    ['mysql shop', '$(gunzip -c old.sql.gz)\n', 'database.restore'],
    ['crontab -', '0 3 * * * backup\n', 'system.schedule'],
  ])('%s', (line, stdin, rule) => expect(rulesMet(line, { stdin, readFile })).toEqual([rule]));
});

test.each(['systemctl restart nginx', 'docker compose down', 'pm2 stop api'])('%s stops only on a server', (line) => {
  expect([rulesMet(line), rulesMet(line, { remote: true })]).toEqual([[], ['system.service']]);
});

test('Terraform shows its outputs as JSON, unless one of them is sensitive', () => {
  const outputs = (source: string) => rulesMet('terraform output -json', { readFile: () => source });
  expect(outputs('output "key" {\n  value = 1\n  sensitive = true\n}\n')).toEqual(['secrets.print-stored']);
  expect(outputs('output "id" {\n  value = 1\n}\nvariable "key" {\n  sensitive = true\n}\n')).toEqual([]);
});

test("a project's own program may delete without a question", () => {
  expect(rulesMet('todo task delete 3 --force', { isScript: true })).toEqual([]);
});

test('a crontab that is made from the present one keeps its jobs', () => {
  expect(rulesMet('crontab -', { stdin: '$(crontab -l)\n0 3 * * * backup\n' })).toEqual([]);
});

test('names that come from an unfiltered listing are a sweep', () => {
  const fed = (line: string, source: string) => rulesMet(line, { argumentsFrom: [callOf(source)] });
  expect(fed('docker rm -f $ids', 'docker ps -aq')).toEqual(['containers.sweep']);
  expect(fed('docker rm -f $ids', 'docker ps -aq --filter name=shop')).toEqual([]);
  expect(fed('redis-cli del $keys', 'redis-cli --scan')).toEqual(['database.all-rows']);
});

test.each([
  ['a b', 'a b c', ['c']],
  ['a b', '--flag value a b', []],
  ['a b', 'x a b', undefined],
  ['... b', 'x a b c', ['c']],
  ['a --env prod*', '--env=production a', []],
  ['a --env prod*', 'a --env dev production', undefined],
  ['a -f', 'a -xf', []],
  ['a -f', 'a -- -f', undefined],
  ['a !--check', 'a --check', undefined],
  ['a --count 0', 'a --count=0', []],
])('the pattern "%s" on "%s"', (pattern, line, targets) => {
  expect(matchPattern(patternTokens(pattern), parseArguments(line.split(' ')))).toEqual(targets);
});
