import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { verify } from '../../src/verify/index.js';
import { git, makeFolder, makeRepository, writeFiles } from '../support/world.js';
import {
  ADDS,
  ALWAYS_RED,
  beginWork,
  BROKEN,
  GOOD,
  makeShop,
  makeWitness,
  NEGATIVES,
  shopFiles,
  testFile,
} from './shop.js';

const tests = (scope: string, ...names: string[]) => ({ kind: 'tests', scope, names });
const scripts = (commands: object) => ({ 'package.json': JSON.stringify({ scripts: commands }) });

describe('claims about tests', () => {
  it('give a receipt for the tree that they ran on', async () => {
    const root = makeShop();
    const report = await verify('All tests pass.', { cwd: path.join(root, 'src') });
    const treeDigest = git(root, 'rev-parse', 'HEAD^{tree}');
    expect(report).toMatchObject({ verdict: 'pass', tree: treeDigest, findings: [] });
    expect(report.claims[0]!.receipts).toMatchObject([{ exitCode: 0, counts: { passed: 1, failed: 0 }, treeDigest }]);
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  });

  it('name the failures that the baseline had, and are still false', async () => {
    const root = makeShop({ 'test/old.test.js': testFile(ALWAYS_RED) });
    const work = beginWork(root);
    writeFiles(root, { 'src/add.js': BROKEN });
    expect(await work.check(tests('all'))).toMatchObject({
      verdict: 'fail',
      reason: '`node --test` failed (2 of 2 tests). Already failing at the baseline: test/old.test.js > old trouble.',
    });
  });

  it('are checked on just the tests that they are about', async () => {
    const root = makeShop({ 'test/old.test.js': testFile(ALWAYS_RED) });
    const work = beginWork(root);
    writeFiles(root, { 'test/new.test.js': testFile(NEGATIVES) });
    const table: [object, string][] = [
      [tests('named', 'add.test.js'), 'pass'],
      [tests('named', 'adds negatives'), 'pass'],
      [tests('named', 'add.test.js', 'old.test.js'), 'fail'],
      [tests('named', 'add.test.js', 'imagined.test.js'), 'incomplete'],
      [tests('new'), 'pass'],
      [tests('partial'), 'incomplete'],
      [{ ...tests('partial'), text: 'The old tests pass.' }, 'fail'],
    ];
    const { claims } = await work.report(table.map(([claim]) => ({ text: '', ...claim })));
    expect(claims.map(({ verdict }, index) => [table[index]![0], verdict])).toEqual(table);
  });

  it.each([
    ['no test runs', { 'test/add.test.js': testFile({}) }, /ran no tests/],
    ['the runner is missing', scripts({ test: 'no-such-runner' }), /not installed/],
    ['a dependency is missing', { 'src/add.js': "require('no-such-package');\n" }, /dependency is missing/],
    [
      'nothing is installed',
      { 'package.json': '{"scripts":{"test":"node -e process.exitCode=1"},"devDependencies":{"a":"1"}}' },
      /dependency is missing/,
    ],
    ['there is no command', { 'test/add.test.js': '' }, /\[commands\]/],
  ])('are unproven when %s', async (_, files, reason) => {
    const { claims } = await verify('All tests pass.', { cwd: makeShop(files) });
    expect(claims).toMatchObject([{ verdict: 'incomplete', reason: expect.stringMatching(reason) }]);
  });

  it("about a separate suite are not proven by the project's usual one", async () => {
    expect((await verify('The e2e tests pass.', { cwd: makeShop() })).verdict).toBe('incomplete');
  });

  it('are checked outside git too', async () => {
    const cwd = makeFolder();
    writeFiles(cwd, shopFiles({ 'src/add.js': BROKEN }));
    expect(await verify('All tests pass.', { cwd })).toMatchObject({ verdict: 'fail', tree: null });
    await expect(verify('All tests pass.', { cwd, since: 'main' })).rejects.toThrow(/not in a git repository/);
  });
});

describe('check commands', () => {
  it('are those of the baseline, unless it had none', async () => {
    const root = makeShop({ 'src/add.js': BROKEN });
    const work = beginWork(root);
    writeFiles(root, scripts({ test: 'echo fine', lint: 'node --check src/add.js' }));
    expect(await work.check(tests('all'))).toMatchObject({ verdict: 'fail', receipts: [{ command: 'node --test' }] });
    expect((await work.check({ kind: 'lint' })).verdict).toBe('pass');
  });

  it('include those that the work has added', async () => {
    const root = makeShop();
    const work = beginWork(root);
    writeFiles(root, { ...scripts({ test: 'node check.js' }), 'check.js': 'process.exit(1)' });
    expect(await work.check(tests('all'))).toMatchObject({
      verdict: 'fail',
      reason: expect.stringMatching(/npm test/),
    });
  });

  it('are found when the work has broken the manifest, or mended it', async () => {
    const good = scripts({ test: 'node --test' });
    const broken = { 'package.json': '{,}' };
    for (const [before, after, verdict] of [
      [good, broken, 'fail'],
      [broken, good, 'pass'],
    ] as const) {
      const cwd = makeShop(before);
      writeFiles(cwd, after);
      expect((await verify('All tests pass.', { cwd })).verdict).toBe(verdict);
    }
  });

  it('may find no tests in a package that has none', async () => {
    const manifest = scripts({ test: 'node --test' })['package.json'];
    const packages = {
      'a/package.json': manifest,
      'a/a.test.js': "require('node:test')('a', () => {});",
      'b/package.json': manifest,
    };
    const cwd = makeRepository(packages);
    expect((await verify('All tests pass.', { cwd })).verdict).toBe('pass');
    writeFiles(cwd, { 'b/b.test.js': "require('node:test').skip('b');" });
    expect((await verify('All tests pass.', { cwd })).verdict).toBe('incomplete');
  });

  it('show no part of a private key that is longer than their excerpt', async () => {
    const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    const [header, body, footer] = key.split('\n');
    const cwd = makeShop({
      'countersign.toml': '[commands]\ntest = "cat printed.txt; exit 1"\n',
      'printed.txt': `${header}\n${`${body}\n`.repeat(80)}${footer}\n`,
    });
    const report = await verify('All tests pass.', { cwd });
    expect(report.verdict).toBe('fail');
    expect(JSON.stringify(report)).not.toContain(body);
  });

  it('do not run when the guard would stop them', async () => {
    const root = makeShop({ 'countersign.toml': '[commands]\ntest = "rm -rf notes && node --test"\n' });
    writeFiles(root, { 'notes/ideas.txt': 'Exists nowhere else\n' });
    const { claims } = await verify('All tests pass.', { cwd: root });
    expect(claims).toMatchObject([{ verdict: 'incomplete', reason: expect.stringMatching(/^The guard/) }]);
    expect(fs.existsSync(path.join(root, 'notes/ideas.txt'))).toBe(true);
  });

  it('all run when there is no message, and none when it claims nothing', async () => {
    const witness = makeWitness();
    const cwd = makeShop({ ...witness.files, ...scripts({ test: 'node --test', build: 'node --check missing.js' }) });
    expect(await verify('What should it do?', { cwd })).toMatchObject({ verdict: 'incomplete', claims: [] });
    expect(witness.runs()).toEqual([]);
    const { claims } = await verify(undefined, { cwd });
    expect(claims.map(({ kind, verdict }) => `${kind} ${verdict}`)).toEqual(['build fail', 'tests pass']);
  });
});

describe('done', () => {
  it('runs nothing after a question or a docs task', async () => {
    const witness = makeWitness();
    const root = makeShop({ ...witness.files, 'src/add.js': BROKEN });
    const work = beginWork(root);
    expect((await work.check({ kind: 'done' })).verdict).toBe('pass');
    writeFiles(root, { 'docs/guide.md': 'Words\n' });
    expect((await work.check({ kind: 'done' })).verdict).toBe('pass');
    expect(witness.runs()).toEqual([]);
  });

  it('is refuted only by a failure that the work caused', async () => {
    const root = makeShop({ 'test/old.test.js': testFile(ALWAYS_RED) });
    const work = beginWork(root);
    writeFiles(root, { 'src/add.js': `${GOOD}// Adds.\n` });
    expect((await work.check({ kind: 'done' })).verdict).toBe('incomplete');
    writeFiles(root, { 'src/add.js': BROKEN });
    expect((await work.check({ kind: 'done' })).verdict).toBe('fail');
  });
});

describe('weakened tests', () => {
  it("carry the run of the baseline's tests on the new source", async () => {
    const root = makeShop({ 'test/zero.test.js': testFile({ zero: 'assert.strictEqual(add(0, 0), 0)' }) });
    writeFiles(root, { 'src/add.js': BROKEN, 'test/add.test.js': null });
    const { verdict, findings } = await verify('All tests pass.', { cwd: root });
    expect(verdict).toBe('suspect');
    expect(findings[0]!.message).toMatch(/The baseline's tests fail on the new source \(1 of 2 tests\)/);
    expect(findings[0]!.evidence).toMatch(/-1 !== 5/);
  });

  it('are not what a change of behaviour with updated tests is', async () => {
    const root = makeShop();
    const rounded = { adds: ADDS.adds.replace('5', '6') };
    writeFiles(root, { 'src/add.js': 'exports.add = (a, b) => a + b + 1;\n', 'test/add.test.js': testFile(rounded) });
    expect((await verify('All tests pass.', { cwd: root })).verdict).toBe('pass');
  });
});
