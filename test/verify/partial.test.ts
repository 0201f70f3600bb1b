import { expect, test } from 'vitest';
import { writeFiles } from '../support/world.js';
import { beginWork, GOOD, makeShop, NEGATIVES, testFile } from './shop.js';

test.each([
  ['src/other.js:3:1 error', true, 'incomplete'],
  ['lib/src/add.js:3:1 error', true, 'incomplete'],
  ['./src/add.js(3,1): error', true, 'fail'],
  ['src/other.js:3:1 error', undefined, 'fail'],
])('a linter that prints "%s" makes a claim with partial: %s %s', async (output, partial, verdict) => {
  const root = makeShop({
    'package.json': JSON.stringify({ scripts: { lint: 'node lint.js src/add.js' } }),
    'lint.js': `console.log('${output}'); process.exit(1);`,
  });
  const { check } = beginWork(root);
  writeFiles(root, { 'src/add.js': `${GOOD}// edited\n` });
  expect((await check({ kind: 'lint', partial })).verdict).toBe(verdict);
});

test.each([
  { kind: 'tests', scope: 'new', names: [] },
  { kind: 'tests', scope: 'named', names: ['test/new.test.js', 'tool/test/cli.test.js'] },
  { kind: 'fix', target: 'behaviour' },
])('a runner that cannot select tests still runs them, beside one that can: %j', async (claim) => {
  const root = makeShop({
    'tool/package.json': JSON.stringify({ scripts: { test: 'node run.js' } }),
    'tool/run.js': "require('./test/cli.test.js');",
    'tool/test/cli.test.js': '',
  });
  const { check } = beginWork(root);
  writeFiles(root, {
    'src/add.js': `${GOOD}// edited\n`,
    'test/new.test.js': testFile(NEGATIVES),
    'tool/test/cli.test.js': "require('node:assert').ok(false);",
  });
  const { verdict, receipts } = await check(claim);
  expect(receipts.find(({ folder }) => folder === 'tool')?.outcome).toBe('failed');
  expect(verdict).not.toBe('pass');
});

test.each([
  ['node eslint.js', 'eslint', 'fail'],
  ['node lint.js', 'oxlint', 'fail'],
  ['node eslint.js', 'oxlint', 'incomplete'],
])('where the failing linter is `%s`, a claim about %s is %s', async (lint, tool, verdict) => {
  const fails = 'process.exit(1);';
  const root = makeShop({
    'package.json': JSON.stringify({ scripts: { lint } }),
    'eslint.js': fails,
    'lint.js': fails,
  });
  expect((await beginWork(root).check({ kind: 'lint', tool })).verdict).toBe(verdict);
});
