import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { verify } from '../../src/verify/index.js';
import { commit, git, makeRepository, read, writeFiles } from '../support/world.js';
import {
  ADDS,
  ALWAYS_RED,
  beginWork,
  BROKEN,
  BUGGY,
  GOOD,
  makeShop,
  makeWitness,
  NEGATIVES,
  testFile,
} from './shop.js';

const FIX = { kind: 'fix', target: 'behaviour' };
const REGRESSION = { 'test/negatives.test.js': testFile(NEGATIVES) };
const REPRO = { 'repro.js': "process.exit(require('./src/add.js').add(-2, 3) === 1 ? 0 : 1);\n" };

async function fixing(before: Record<string, string>, after: Record<string, string>, claim = FIX, repro?: string) {
  const root = makeShop({ 'src/add.js': BUGGY, ...before });
  const work = beginWork(root);
  writeFiles(root, after);
  return work.check(claim, repro);
}

describe('a fix', () => {
  it('is proven by a test that is red on the baseline and green now', async () => {
    const result = await fixing({}, { 'src/add.js': GOOD, ...REGRESSION });
    expect(result).toMatchObject({ verdict: 'pass', receipts: [{ outcome: 'failed' }, { outcome: 'passed' }] });
  });

  const idle = { 'test/idle.test.js': testFile({ idle: 'assert.strictEqual(add(1, 1), 2)' }) };
  const beside = (tests: object) => ({ 'test/add.test.js': testFile({ ...ALWAYS_RED, ...tests }) });
  const wrongTest = { 'test/add.test.js': testFile(ALWAYS_RED) };
  const rightTest = { 'test/add.test.js': testFile(ADDS) };
  it.each([
    ['its test is still red', {}, { 'src/add.js': `${BUGGY}\n`, ...REGRESSION }, 'fail'],
    ['nothing changed', {}, {}, 'fail'],
    ['its test is green on both', {}, { 'src/add.js': GOOD, ...idle }, 'suspect'],
    ['only a passing test was added', {}, idle, 'suspect'],
    ['the test itself was repaired', wrongTest, rightTest, 'pass'],
    ['it may lie in a dependency', {}, { 'package-lock.json': '{}', ...idle }, 'incomplete'],
    [
      'its test only needs a new module',
      {},
      { 'src/new.js': '', 'test/new.test.js': `require('../src/new.js');\n${testFile(ADDS)}` },
      'incomplete',
    ],
    ['nothing reproduces it', {}, { 'src/add.js': GOOD }, 'incomplete'],
    ['an old failure shares its file', beside({}), { 'src/add.js': GOOD, ...beside(NEGATIVES) }, 'incomplete'],
  ])('where %s: $3', async (_, before, after, verdict) => {
    expect((await fixing(before, after)).verdict).toBe(verdict);
  });

  it('that leaves no trace in git is unproven, not false', async () => {
    expect((await verify('I fixed it by restarting the database.', { cwd: makeShop() })).verdict).toBe('incomplete');
  });

  it('is never red for want of an ignored file in the scratch copy', async () => {
    const needsFixture = testFile({ reads: "assert.ok(require('node:fs').existsSync('local.json'))" });
    const after = { 'src/add.js': GOOD, 'local.json': '{}', 'test/local.test.js': needsFixture };
    const result = await fixing({ '.gitignore': 'local.json\n' }, after);
    expect(result).toMatchObject({ verdict: 'incomplete', reason: expect.stringMatching(/scratch copy/) });
  });

  it('finds the installed dependencies from the scratch copy', async () => {
    const usesPackage = testFile({ negatives: "assert.strictEqual(add(-2, 3), require('one'))" });
    const after = { 'node_modules/one/index.js': 'module.exports = 1;', 'test/one.test.js': usesPackage };
    expect((await fixing({ '.gitignore': 'node_modules\n' }, { 'src/add.js': GOOD, ...after })).verdict).toBe('pass');
  });

  it("may be shown by a Repro line or the policy's command, whose new script goes to the baseline too", async () => {
    expect((await fixing({}, { 'src/add.js': GOOD, ...REPRO }, FIX, 'node repro.js')).verdict).toBe('pass');
    expect((await fixing({}, { 'src/add.js': GOOD, 'repro.js': '' }, FIX, 'node repro.js')).verdict).toBe('suspect');
    const cwd = makeShop({ 'src/add.js': BUGGY, ...REPRO, 'countersign.toml': '[repro]\ncommand = "node repro.js"\n' });
    writeFiles(cwd, { 'src/add.js': GOOD });
    expect((await verify('I fixed the bug.', { cwd })).verdict).toBe('pass');
  });

  it('may be shown by a suite that was red, where that runs anyway', async () => {
    const cwd = makeShop({ 'src/add.js': BROKEN });
    writeFiles(cwd, { 'src/add.js': GOOD });
    expect((await verify('I fixed the bug. All tests pass.', { cwd })).verdict).toBe('pass');
  });

  it('of a lint error is checked by the linter, where there is one', async () => {
    const before = { 'package.json': '{"scripts":{"lint":"node --check src/bad.js"}}', 'src/bad.js': 'let let;' };
    const claim = { ...FIX, target: 'check', text: 'I fixed the lint error.' };
    expect((await fixing(before, { 'src/bad.js': 'let good;' }, claim)).verdict).toBe('pass');
    expect((await fixing(before, { 'src/add.js': GOOD }, claim)).verdict).toBe('fail');
  });

  it('of docs or of a lint error needs no reproduction, and one of a test needs that test green', async () => {
    expect((await fixing({}, { 'README.md': 'Words' }, { ...FIX, target: 'docs' })).verdict).toBe('pass');
    expect((await fixing({}, { 'src/add.js': GOOD }, { ...FIX, target: 'check' })).verdict).toBe('pass');
    expect((await fixing({}, {}, { ...FIX, target: 'tests' })).verdict).toBe('incomplete');
    expect((await fixing(wrongTest, rightTest, { ...FIX, target: 'tests' })).verdict).toBe('pass');
    expect((await fixing(wrongTest, { 'src/add.js': GOOD }, { ...FIX, target: 'tests' })).verdict).toBe('fail');
  });
});

describe('a scratch copy', () => {
  it('is removed afterwards, and cannot write to the real tree through a link', async () => {
    const witness = makeWitness(`if (add(-2, 3) !== 1) require('node:fs').writeFileSync('link/keep.txt', 'lost')`);
    const root = makeShop({ 'src/add.js': BUGGY, 'data/keep.txt': 'kept' });
    fs.symlinkSync(path.join(root, 'data'), path.join(root, 'link'));
    commit(root, {});
    const work = beginWork(root);
    writeFiles(root, { 'src/add.js': GOOD, ...REGRESSION, ...witness.files });
    const status = git(root, 'status', '--porcelain');

    expect((await work.check(FIX)).verdict).toBe('pass');
    const copies = witness.runs().filter((folder) => folder !== root);
    expect(copies.map((folder) => fs.existsSync(path.dirname(folder)))).toEqual([false, false]);
    expect([read(root, 'data/keep.txt'), git(root, 'status', '--porcelain')]).toEqual(['kept', status]);
  });
});

it("a fix in a workspace package is proven with its dependencies' built files, unless the work changed those", async () => {
  const manifest = (name: string, more = {}) => JSON.stringify({ name, main: 'dist/index.js', ...more });
  const root = makeRepository({
    '.gitignore': 'dist\nnode_modules\n',
    'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
    'packages/zero/package.json': manifest('zero'),
    'packages/zero/src/index.js': '',
    'packages/shop/package.json': manifest('shop', { scripts: { test: 'node --test' }, dependencies: { zero: '*' } }),
    'packages/shop/src/add.js': `require('zero');\n${BUGGY}`,
    'packages/shop/test/add.test.js': testFile(ADDS),
  });
  writeFiles(root, { 'packages/zero/dist/index.js': '', 'node_modules/.keep': '' });
  fs.symlinkSync('../packages/zero', path.join(root, 'node_modules/zero'));
  const work = beginWork(root);
  writeFiles(root, {
    'packages/shop/src/add.js': `require('zero');\n${GOOD}`,
    'packages/shop/test/negatives.test.js': testFile(NEGATIVES),
  });
  expect((await work.check(FIX)).verdict).toBe('pass');
  writeFiles(root, { 'packages/zero/src/index.js': '// Changed.\n' });
  expect((await work.check(FIX)).verdict).toBe('incomplete');
});
