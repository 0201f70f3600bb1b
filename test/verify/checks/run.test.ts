import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { excerptOf } from '../../../src/verify/checks/excerpt.js';
import { prepareScratch, runCheck, type Check } from '../../../src/verify/checks/index.js';
import { makeFolder, writeFiles } from '../../support/world.js';

function run(command: string, files = {}, more: Partial<Check> = {}, timeoutMs = 50_000) {
  const root = makeFolder();
  writeFiles(root, files);
  const check: Check = { kind: 'tests', command, folder: '.', runner: 'shell', source: 'test', ...more };
  return runCheck(check, { root, timeoutMs, treeDigest: 'tree' });
}

const suite = (body: string) => ({ 'a.test.js': `const { test } = require('node:test');\n${body}` });
const FAILING = suite("test('sums', () => require('node:assert').equal(1, 2));");

const PASSING_SUMMARIES = [
  '# tests 5\n# suites 0\n# pass 5\n# fail 0',
  'Tests:       5 passed, 5 total',
  '      Tests  5 passed (5)',
  '  5 passing (3ms)',
  '===== 5 passed in 0.10s =====',
  'Ran 5 tests in 0.001s\n\nOK',
  'ok  \texample.com/a\t0.1s',
  'test result: ok. 5 passed; 0 failed; 0 ignored',
  '5 examples, 0 failures',
  '5 runs, 5 assertions, 0 failures, 0 errors, 0 skips',
];

test.each([
  ['a failure behind || true', 'node --test || true', FAILING, 'failed'],
  ['a failure behind a pipe', 'node --test | cat', FAILING, 'failed'],
  ['a plain script that fails behind || true', 'node a.js || true', { 'a.js': "require('assert').ok(0)" }, 'failed'],
  ['a plain script of assertions', 'node a.js', { 'a.js': "require('assert').ok(1)" }, 'passed'],
  ['a plain script under node --test', 'node --test', { 'a.test.js': "require('assert').ok(1)" }, 'passed'],
  ['only skipped tests', 'node --test', suite("test.skip('a'); test.todo('b');"), 'no-tests'],
  ['a missing program', 'no-such-runner', {}, 'missing-tool'],
  ['a missing program behind || true', 'no-such-runner || true', {}, 'missing-tool'],
  ['a failed test that speaks of a missing program', 'node --test; no-such-runner', FAILING, 'failed'],
  [
    'a missing program after tests that passed',
    'node --test && no-such-linter',
    suite("test('a', () => {});"),
    'missing-tool',
  ],
  [
    'a suite that is named after its file',
    'node --test',
    suite("require('node:test').describe(__filename, () => test('a', () => {}));"),
    'passed',
  ],
  ['a test that exits the process', 'node --test', suite("test('a', () => process.exit(0));"), 'no-tests'],
  ['a line for Bash', 'source env.sh && [[ $A ]]', { 'env.sh': 'A=1' }, 'passed'],
  ['a crash', 'kill -SEGV $$', {}, 'failed'],
])('%s', async (_, command, files, outcome) => {
  expect(await run(command, files)).toMatchObject({ outcome, treeDigest: 'tree' });
});

test.each(PASSING_SUMMARIES)('%j is a pass only with exit code 0', async (text) => {
  expect((await run('cat out', { out: `${text}\n` })).outcome).toBe('passed');
  expect((await run('cat out; exit 1', { out: `${text}\n` })).outcome).toBe('failed');
});

test('errors of a masked type check are a failure', async () => {
  const files = { out: 'a.ts(1,1): error TS2322: wrong\n' };
  expect(await run('cat out || true', files, { kind: 'typecheck' })).toMatchObject({
    outcome: 'failed',
    cause: 'compile',
  });
});

test('a slow check times out, and a folder that is gone does not pass', async () => {
  expect(await run('sleep 300', {}, {}, 50)).toMatchObject({ outcome: 'timed-out', exitCode: null });
  expect((await run('true', {}, { folder: 'gone' })).outcome).toBe('no-tests');
});

test("a check gets the project's variables, and no host's key", async () => {
  const hidden =
    'ANTHROPIC_API_KEY OPENAI_API_KEY GEMINI_API_KEY GOOGLE_API_KEY CLAUDE_CODE_OAUTH_TOKEN CODEX_API_KEY COPILOT_PROVIDER_API_KEY GH_TOKEN DEEPSEEK_API_KEY CURSOR_API_KEY NODE_TEST_CONTEXT GIT_INDEX_FILE';
  const kept = ['CLAUDECODE', 'DATABASE_URL', 'GEMINI_CLI'];
  for (const name of [...hidden.split(' '), ...kept]) vi.stubEnv(name, 'made-up');
  const { excerpt } = await run('env | grep =made-up | cut -d= -f1 | sort');
  expect(excerpt.split('\n')).toEqual(kept);
});

test('the excerpt of a long run holds the first failure and the summary, without escapes', async () => {
  const noise = (name: string) =>
    `for (let i = 0; i < 300; i++) test('${name}' + i, () => console.log('\\x1b[31mnoise\\x07'));`;
  const { excerpt, failedTests } = await run(
    'node --test',
    suite(`${noise('a')} test('bad', () => { throw new Error('the cause'); }); ${noise('b')}`),
  );
  expect(failedTests).toEqual(['a.test.js > bad']);
  // Their order depends on the reporter, and so on the version of Node.
  expect(excerpt).toContain('the cause');
  expect(excerpt).toMatch(/^[#ℹ] fail 1$/m);
  expect(excerpt).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each([
  ['test/test_a.py::test_sum[1-2] PASSED                [ 93%]'],
  ['test/test_a.py::test_wide SKIPPED (needs wcwidth)   [100%]'],
  ['test_sum (test_a.Sums.test_sum) ... ok'],
  ['npm warn Unknown user config "x".'],
])('the excerpt of a failure leaves out %s', (line) => {
  const failure = 'test/test_a.py::test_tax FAILED [ 94%]';
  expect(excerptOf(`${line}\n${failure}\n${line}`, 'failed')).toBe(failure);
});

test('an excerpt stays within its limit', () => {
  const line = fc.oneof(fc.string({ unit: 'binary', maxLength: 500, size: 'max' }), fc.constant('not ok 1'));
  const property = fc.property(fc.array(line, { maxLength: 60, size: 'max' }), (lines) => {
    expect(excerptOf(lines.join('\n'), 'failed').length).toBeLessThanOrEqual(3000);
  });
  fc.assert(property, { seed: 4, numRuns: 40 });
});

test('a scratch copy is not written through a link into the real tree', async () => {
  const [root, scratch] = [makeFolder(), makeFolder()];
  writeFiles(root, { 'app/Cargo.lock': 'real', 'other/keep': '', 'app/.bundle/config': '' });
  fs.symlinkSync(path.join(root, 'other'), path.join(scratch, 'app'));
  const check: Check = { kind: 'tests', command: 'true', folder: 'app', runner: 'shell', source: 'test' };
  await prepareScratch(check, root, scratch);
  expect(fs.readdirSync(path.join(root, 'other'))).toEqual(['keep']);
  await expect(prepareScratch(check, root, root)).rejects.toMatchObject({ code: 'usage' });
});
