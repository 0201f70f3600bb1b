import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { snapshotGit, takeSnapshot } from '../../src/platform/snapshot.js';
import { addWorkTree, commit, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';

function contents(root: string) {
  const project = findProject(root);
  const { tree } = takeSnapshot(project);
  const store = snapshotGit(project);
  const names = store.fields(['ls-tree', '-r', '-z', '--name-only', tree]);
  return Object.fromEntries(names.map((name) => [name, store.ask(['cat-file', 'blob', `${tree}:${name}`])]));
}

function everyFile(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return names.map((name) => [
    name,
    fs.statSync(path.join(folder, name)).isFile() && fs.readFileSync(path.join(folder, name), 'hex'),
  ]);
}

test('holds edited, staged and untracked files, and changes nothing in the repository', () => {
  const root = makeRepository({ a: 'a', b: 'b', gone: 'x', '.gitignore': 'ignored' }, 'with space:é');
  writeFiles(root, { b: 'staged' });
  git(root, 'add', 'b');
  writeFiles(root, { a: 'edited', b: 'edited again', gone: null, 'new dir/é "q"': 'new', ignored: 'x' });
  const before = everyFile(root);
  expect(contents(root)).toEqual({ '.gitignore': 'ignored', a: 'edited', b: 'edited again', 'new dir/é "q"': 'new' });
  expect(everyFile(root)).toEqual(before);
});

test('the digest follows content, not commits', () => {
  const root = makeRepository();
  writeFiles(root, { a: '1' });
  const { digest } = takeSnapshot(findProject(root));
  commit(root, {});
  expect(takeSnapshot(findProject(root)).digest).toBe(digest);
  writeFiles(root, { a: '2' });
  expect(takeSnapshot(findProject(root)).digest).not.toBe(digest);
});

test('works before the first commit, in a linked work tree and in a conflict', () => {
  const fresh = makeFolder();
  git(fresh, 'init', '-q');
  expect(contents(fresh)).toEqual({});
  writeFiles(fresh, { a: '1' });
  expect(contents(fresh)).toEqual({ a: '1' });

  const root = makeRepository({ a: '1' });
  const linked = addWorkTree(root, '-b', 'other');
  commit(linked, { a: '2' });
  commit(root, { a: '3' });
  expect(() => git(linked, 'merge', 'main')).toThrow();
  expect(contents(linked).a).toContain('<<<<<<<');
});

test('follows a file that became a folder, and a folder that became a link', () => {
  const root = makeRepository({ a: '1', 'b/c': '2', 'd/c': '3' });
  writeFiles(root, { a: null, b: null });
  writeFiles(root, { 'a/inner': '4' });
  fs.symlinkSync('d', path.join(root, 'b'));
  expect(contents(root)).toEqual({ 'a/inner': '4', b: 'd', 'd/c': '3' });
});

test.each(['--assume-unchanged', '--skip-worktree'])('sees an edit hidden by %s', (flag) => {
  const root = makeRepository({ a: '1' });
  git(root, 'update-index', flag, 'a');
  writeFiles(root, { a: 'hidden' });
  expect(contents(root)).toEqual({ a: 'hidden' });
});

test('leaves out a huge file, but notices when it changes', () => {
  const root = makeRepository();
  writeFiles(root, { huge: Buffer.alloc(11 * 2 ** 20) });
  const first = takeSnapshot(findProject(root));
  expect(first.skipped).toEqual(['huge']);
  fs.appendFileSync(path.join(root, 'huge'), 'x');
  expect(takeSnapshot(findProject(root)).digest).not.toBe(first.digest);
});

test('starts no program that the repository names', () => {
  const root = makeRepository({ '.gitattributes': '* filter=a=b', a: '1' });
  const marker = path.join(makeFolder(), 'ran');
  for (const key of ['core.fsmonitor', 'filter.a=b.clean']) git(root, 'config', key, `touch ${marker}; cat`);
  git(root, 'config', 'filter.a=b.required', 'true');
  fs.mkdirSync(path.join(root, '.git/hooks'), { recursive: true });
  fs.writeFileSync(path.join(root, '.git/hooks/post-index-change'), `#!/bin/sh\ntouch ${marker}`, { mode: 0o755 });
  writeFiles(root, { a: '2' });
  expect(contents(root).a).toBe('2');
  expect(fs.existsSync(marker)).toBe(false);
  git(root, 'add', 'a');
  expect(fs.existsSync(marker)).toBe(true);
});

test('does not take git from a folder of the repository that is on the PATH', () => {
  const root = makeRepository();
  for (const name of ['git', '.venv/bin/git']) {
    writeFiles(root, { [name]: `#!/bin/sh\ntouch ${root}/ran` });
    fs.chmodSync(path.join(root, name), 0o755);
  }
  vi.stubEnv('PATH', ['.', '', path.join(root, '.venv/bin'), process.env.PATH].join(path.delimiter));
  expect(Object.keys(contents(root))).toEqual(['.venv/bin/git', 'README.md', 'git']);
});
