import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Git } from '../../src/platform/git.js';
import { defaultPolicy } from '../../src/policy/schema.js';
import { tightenSensitive, type Sensitive } from '../../src/policy/sensitive-schema.js';
import type { Staging } from '../../src/secrets/changes.js';
import { scanForSecrets, type ScanTarget } from '../../src/secrets/scan.js';
import { BIN, commit, countersign, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';
import { githubToken } from '../support/secrets.js';

const leak = (seed = 0) => `use("${githubToken(seed)}");\n`;
const defaults = defaultPolicy().sensitive;

async function places(root: string, target: ScanTarget, settings: Partial<Sensitive> = {}) {
  const { findings } = await scanForSecrets(new Git(root), target, { ...defaults, ...settings });
  return findings.map(({ file, line }) => (line ? `${file}:${line}` : file)).sort();
}

function committing(reach: Staging['reach'], ...pathspecs: string[]): ScanTarget {
  return { kind: 'commit', stagings: [{ reach, pathspecs }] };
}

describe('the tree', () => {
  test.each([makeRepository, makeFolder])('covers what is not ignored, however it was saved (%#)', async (make) => {
    const root = make();
    writeFiles(root, {
      '.gitignore': 'ignored.js\n',
      'ignored.js': leak(),
      'a é\n.js': `\ufeff\r\n${leak()}`,
      'wide.ps1': Buffer.from(`\ufeff${leak()}`, 'utf16le'),
      '.env': 'A=1',
      '.env.example': 'A=',
    });
    fs.symlinkSync('ignored.js', path.join(root, 'link.js'));
    expect(await places(root, { kind: 'tree' })).toEqual(['.env', 'a é\n.js:2', 'wide.ps1:1']);
  });

  test('follows the settings', async () => {
    const root = makeRepository({ 'a/dump.sql': '', 'fixtures/a.js': leak(), 'big.txt': 'a'.repeat(3000) });
    const settings = { forbidden_files: ['*.sql'], ignore_paths: ['fixtures/'], max_file_megabytes: 0.002 };
    expect(await places(root, { kind: 'tree' }, settings)).toEqual(['a/dump.sql', 'big.txt']);
  });

  test('a file too large to read is not a pass', async () => {
    const root = makeRepository();
    writeFiles(root, { huge: '' });
    fs.truncateSync(path.join(root, 'huge'), 101 * 2 ** 20);
    const scan = await scanForSecrets(new Git(root), { kind: 'tree' }, { ...defaults, max_file_megabytes: 500 });
    expect(scan).toMatchObject({ verdict: 'incomplete', unread: [{ file: 'huge' }] });
  });
});

describe('a commit', () => {
  test('is the index, not the work tree, even before the first commit', async () => {
    const root = makeFolder();
    git(root, 'init', '-q');
    writeFiles(root, { 'a.js': leak(), '.gitattributes': '* -diff' });
    git(root, 'add', '.');
    writeFiles(root, { 'a.js': 'clean', 'b.js': leak() });
    expect(await places(root, { kind: 'commit' })).toEqual(['a.js:1']);
    expect(await places(root, committing('untracked'))).toEqual(['b.js:1']);
    expect(await places(root, { kind: 'since', revision: 'HEAD' })).toEqual(['a.js:1', 'b.js:1']);
  });

  test('takes from the work tree only what is staged first', async () => {
    const root = makeRepository({ 'a.js': '', '.gitignore': '.env' });
    writeFiles(root, { 'a.js': leak(), 'new/b.js': leak(), '.env': 'A=1' });
    expect(await places(root, { kind: 'commit' })).toEqual([]);
    expect(await places(root, committing('tracked'))).toEqual(['a.js:1']);
    expect(await places(root, committing('untracked', path.join(root, 'new')))).toEqual(['new/b.js:1']);
    expect(await places(root, committing('ignored', '.env'))).toEqual(['.env']);
    expect(git(root, 'diff', '--cached')).toBe('');
  });

  test('counts only what is added', async () => {
    const root = makeRepository({ 'a.js': leak(), 'b.js': leak(1), '.env': 'A=1\n', '.env.example': 'B=\n' });
    git(root, 'mv', 'b.js', 'c.js');
    writeFiles(root, { 'a.js': `${leak(2)}${leak()}`, '.env': 'A=2\n' });
    expect(await places(root, committing('tracked'))).toEqual(['a.js:1']);
    git(root, 'mv', '.env.example', '.env.local');
    writeFiles(root, { 'a.js': null, '.env': 'A=1\nDB_PASSWORD=x\n' });
    expect(await places(root, committing('tracked'))).toEqual(['.env', '.env.local']);
  });
});

describe('history', () => {
  test('a push sends a secret that was added and removed, and one in a message', async () => {
    const root = makeRepository({ 'old.js': leak(1) });
    const added = commit(root, { 'a.js': leak() });
    commit(root, { 'a.js': null }, `Remove ${githubToken()}`);
    const { findings } = await scanForSecrets(new Git(root), { kind: 'push', revisions: ['HEAD~2..'] }, defaults);
    expect(findings).toMatchObject([{ file: 'a.js', commit: added }, { file: 'COMMIT_EDITMSG' }]);
    expect(await places(root, { kind: 'push', revisions: ['HEAD', '--not', '--remotes'] })).toContain('old.js:1');
  });

  test('a merge answers only for what neither side had', async () => {
    const root = makeRepository();
    git(root, 'branch', 'work');
    commit(root, { 'theirs.js': leak() });
    git(root, 'checkout', '-q', 'work');
    commit(root, { 'mine.js': '' });
    git(root, 'merge', '--no-commit', 'main');
    writeFiles(root, { 'mine.js': leak(1) });
    expect(await places(root, committing('tracked'))).toEqual(['mine.js:1']);
    commit(root, {});
    expect(await places(root, { kind: 'since', revision: 'main' })).toEqual(['mine.js:1']);
  });

  test('a shallow clone is told the cure', async () => {
    const origin = makeRepository();
    commit(origin, { a: '' });
    const root = makeFolder();
    git(root, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
    await expect(places(root, { kind: 'since', revision: 'HEAD~1' })).rejects.toThrow('git fetch --unshallow');
  });
});

test('as a pre-commit hook, it stops `git commit -a`', () => {
  const root = makeRepository({ 'a.js': '' });
  const hook = `#!/bin/sh\nexec "${process.execPath}" "${BIN}" secrets --staged\n`;
  fs.writeFileSync(path.join(root, '.git/hooks/pre-commit'), hook, { mode: 0o755 });
  writeFiles(root, { 'a.js': leak() });
  expect(() => git(root, 'commit', '-am', 'Leak')).toThrow('GitHub token');
  expect(git(root, 'rev-list', '--count', 'HEAD')).toBe('1');
});

test('an untrusted project can only find more', () => {
  const waivers = [{ fingerprint: '0'.repeat(16), reason: 'none' }];
  const project = { forbidden_files: ['a'], ignore_paths: ['**'], max_file_megabytes: 99, waivers };
  expect(tightenSensitive(defaults, project)).toEqual({ ...defaults, forbidden_files: ['a'] });
});

test('the command masks what it prints, and a waiver covers one finding wherever its line moves', () => {
  const root = makeRepository({ 'a.js': leak() });
  const first = countersign(root, ['secrets', '--sarif', '../secrets.sarif']);
  expect(first.status).toBe(1);
  expect(first.stdout + read(root, '../secrets.sarif')).not.toContain(githubToken().slice(4, 12));
  const waiver = first.stdout.slice(first.stdout.indexOf('[[sensitive'), first.stdout.indexOf('FAIL'));
  writeFiles(root, { 'countersign.toml': waiver, 'a.js': `\n${leak()}` });
  expect(countersign(root, ['secrets']).status).toBe(0);
  writeFiles(root, { 'a.js': leak() + leak(1) });
  expect(JSON.parse(countersign(root, ['secrets', '--json']).stdout)).toMatchObject({
    verdict: 'fail',
    findings: [{ line: 2 }],
    waived: [{ line: 1 }],
  });
});

test.each(['line = 1', 'wholly = different'])(
  'a renamed and edited file is read from the work tree: %s',
  async (line) => {
    const text = 'const line = 1;\n'.repeat(20);
    const root = makeRepository({ 'old.js': text });
    git(root, 'mv', 'old.js', 'new.js');
    writeFiles(root, { 'new.js': text.replaceAll('line = 1', line) + leak() });
    expect(await scanForSecrets(new Git(root), committing('untracked'), defaults)).toMatchObject({
      findings: [{ file: 'new.js', line: 21 }],
      unread: [],
    });
  },
);
