import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { changesSince } from '../../src/verify/changes.js';
import { commit, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';

const since = (root: string, revision = 'HEAD') => changesSince(findProject(root), revision);
const summary = (root: string, revision?: string) =>
  since(root, revision).files.map((file) => [file.status, file.oldPath, file.path, file.before(), file.after()]);

describe('changesSince', () => {
  it('sees edits, deletions, renames and untracked files', () => {
    const root = makeRepository({ 'a.js': 'one\n', 'gone.js': 'two\n', 'old name.js': 'three\n', 'same.js': 'four\n' });
    writeFiles(root, { 'a.js': '1\n', 'gone.js': null, 'old name.js': null, 'né w.js': 'three\n', 'z.js': 'new\n' });
    expect(summary(root)).toEqual([
      ['modified', undefined, 'a.js', 'one\n', '1\n'],
      ['deleted', undefined, 'gone.js', 'two\n', undefined],
      ['renamed', 'old name.js', 'né w.js', 'three\n', 'three\n'],
      ['added', undefined, 'z.js', undefined, 'new\n'],
    ]);
    const changes = since(root);
    expect(changes.pathsAfter()).toEqual(['a.js', 'né w.js', 'same.js', 'z.js']);
    expect([changes.readAfter('same.js'), changes.readBefore('a.js'), changes.readAfter('gone.js')]).toEqual([
      'four\n',
      'one\n',
      undefined,
    ]);
  });

  it('gives no text for binary files, huge files and links, and clean text for the rest', () => {
    const root = makeRepository();
    writeFiles(root, { binary: Buffer.from([1, 0, 2]), huge: 'x'.repeat(3 * 2 ** 20), saved: '\ufeffa\r\nb\r\n' });
    fs.symlinkSync('saved', path.join(root, 'link'));
    expect(since(root).files.map((file) => file.after())).toEqual([undefined, undefined, undefined, 'a\nb\n']);
  });

  it('reads each file right, in whatever order they are asked for', () => {
    const root = makeRepository();
    const names = Array.from({ length: 8 }, (_, index) => `file${index}`);
    const content = (name: string) => `${name} é\n`.repeat(150_000);
    commit(root, Object.fromEntries(names.map((name) => [name, content(name)])));
    const property = fc.property(fc.shuffledSubarray(names, { minLength: 5 }), (order) => {
      const { files } = since(root, 'HEAD~1');
      return order.every((name) => files.find((file) => file.path === name)?.after() === content(name));
    });
    fc.assert(property, { seed: 1, numRuns: 4 });
  });

  it('compares with the merge-base, not with the tip of the other branch', () => {
    const root = makeRepository();
    git(root, 'branch', 'feature');
    commit(root, { 'theirs.js': 'x\n' });
    git(root, 'switch', '-q', 'feature');
    commit(root, { 'ours.js': 'y\n' });
    expect(since(root, 'main').files.map((file) => file.path)).toEqual(['ours.js']);
  });

  it('works before the first commit', () => {
    const root = makeFolder();
    git(root, 'init', '-q');
    writeFiles(root, { 'a.js': 'a\n' });
    expect(summary(root)).toEqual([['added', undefined, 'a.js', undefined, 'a\n']]);
  });

  it('names the cure for an unknown revision, a shallow clone and a folder outside git', () => {
    const root = makeRepository();
    commit(root, { 'a.js': 'a\n' });
    expect(() => since(root, '--nope')).toThrow(/--nope is not a commit.*fetch it/);
    const clone = makeFolder();
    git(clone, 'clone', '-q', '--depth=1', `file://${root}`, '.');
    expect(() => since(clone, 'HEAD~1')).toThrow(/git fetch --unshallow/);
    expect(() => since(makeFolder())).toThrow(/not in a git repository/);
  });
});
