import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { takeSnapshot } from '../../src/platform/snapshot.js';
import { observeWork, startAt } from '../../src/verify/work.js';
import { commit, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';
import { beginSession } from './shop.js';

const lines = (changes: Record<number, string> = {}) =>
  Array.from({ length: 12 }, (_, index) => `${changes[index] ?? `line ${index}`}\n`).join('');

/** A clone, and the repository of a colleague that it pulls from. */
function makeTeam() {
  const upstream = makeRepository({ 'shared.js': lines(), 'theirs.js': 'one\n', 'ours.js': 'one\n' });
  const root = makeFolder();
  git(root, 'clone', '-q', upstream, '.');
  return { upstream, root };
}

function begin(root: string) {
  const project = findProject(root);
  const snapshot = takeSnapshot(project);
  const files = () => observeWork(project, startAt(snapshot))!.changes.files;
  return { files, paths: () => files().map((file) => file.path) };
}

describe("the agent's work", () => {
  it('leaves out what lay uncommitted at the start, also once the agent commits it', () => {
    const { root } = makeTeam();
    writeFiles(root, { 'theirs.js': 'draft\n' });
    const work = begin(root);
    commit(root, { 'ours.js': 'two\n' });
    expect(work.paths()).toEqual(['ours.js']);
  });

  it.each([
    ['a merging pull', ['pull', '-q', '--no-rebase', '--no-edit']],
    ['a rebasing pull', ['pull', '-q', '--rebase']],
  ])('keeps its commits and leaves out the others after %s, within one file too', (_, pull) => {
    const { root, upstream } = makeTeam();
    const work = begin(root);
    commit(root, { 'ours.js': 'two\n', 'shared.js': lines({ 0: 'ours' }) }, 'Ours');
    commit(upstream, { 'theirs.js': null, 'shared.js': lines({ 11: 'theirs' }) }, 'Theirs');
    git(root, ...pull);
    expect(work.files().map((file) => [file.path, file.before(), file.after()])).toEqual([
      ['ours.js', 'one\n', 'two\n'],
      ['shared.js', lines({ 11: 'theirs' }), lines({ 0: 'ours', 11: 'theirs' })],
    ]);
  });

  it("is empty after a pull over the person's uncommitted edits", () => {
    const { root, upstream } = makeTeam();
    writeFiles(root, { 'shared.js': lines({ 0: 'draft' }), 'notes.txt': 'mine\n' });
    const work = begin(root);
    commit(upstream, { 'theirs.js': 'two\n', 'shared.js': lines({ 11: 'theirs' }) }, 'Theirs');
    git(root, 'pull', '-q', '--rebase', '--autostash');
    expect(work.paths()).toEqual([]);
  });

  it('is empty after a stash and a switch to a newer or an older branch', () => {
    const { root } = makeTeam();
    git(root, 'branch', 'older');
    git(root, 'switch', '-qc', 'newer');
    commit(root, { 'theirs.js': null }, 'Newer');
    git(root, 'switch', '-q', 'main');
    commit(root, { 'ours.js': 'two\n' }, 'Main');
    writeFiles(root, { 'shared.js': 'draft\n' });
    const work = begin(root);
    git(root, 'stash', '-q');
    for (const branch of ['newer', 'older']) {
      git(root, 'switch', '-q', branch);
      expect(work.paths()).toEqual([]);
    }
    writeFiles(root, { 'ours.js': 'three\n' });
    expect(work.paths()).toEqual(['ours.js']);
  });

  it('stays its own when it comes back by a merge, and after a push', () => {
    const { root, upstream } = makeTeam();
    const work = begin(root);
    commit(upstream, { 'theirs.js': 'two\n' }, 'Theirs');
    git(root, 'pull', '-q');
    git(root, 'switch', '-qc', 'feature');
    commit(root, { 'ours.js': null }, 'Ours');
    git(root, 'push', '-q', 'origin', 'feature');
    git(root, 'switch', '-q', 'main');
    git(root, 'merge', '-q', 'origin/feature');
    expect(work.paths()).toEqual(['ours.js']);
  });

  it("leaves out the person's earlier commits when the agent rebases or amends them", () => {
    const { root, upstream } = makeTeam();
    commit(root, { 'earlier.js': 'x\n' }, 'Earlier');
    const rebased = begin(root);
    commit(upstream, { 'theirs.js': 'two\n' }, 'Theirs');
    git(root, 'pull', '-q', '--rebase');
    expect(rebased.paths()).toEqual([]);

    const amended = begin(root);
    writeFiles(root, { 'ours.js': 'two\n' });
    git(root, 'commit', '-qa', '--amend', '--no-edit');
    expect(amended.paths()).toEqual(['ours.js']);
  });

  it('leaves out the other side of an unfinished merge', () => {
    const { root, upstream } = makeTeam();
    commit(root, { 'ours.js': 'two\n' }, 'Earlier');
    commit(upstream, { 'theirs.js': null }, 'Theirs');
    const work = begin(root);
    git(root, 'pull', '-q', '--no-rebase', '--no-commit');
    expect(work.paths()).toEqual([]);
  });

  it('holds every new commit where there is no reflog, and the first commit of all', () => {
    const root = makeFolder();
    git(root, 'init', '-q');
    const work = begin(root);
    commit(root, { 'a.js': 'a\n' });
    expect(work.paths()).toEqual(['a.js']);
    fs.rmSync(path.join(root, '.git/logs'), { recursive: true });
    expect(work.paths()).toEqual(['a.js']);
  });
});

it("after a pull, a turn may undo the one before it, but cannot claim a colleague's change", async () => {
  const { root, upstream } = makeTeam();
  const agent = beginSession(root);
  commit(upstream, { 'theirs.js': 'two\n' });
  git(root, 'pull', '-q');
  writeFiles(root, { 'draft.js': 'one\n' });
  expect(await agent.stop('Created `draft.js`.')).toEqual({});
  writeFiles(root, { 'draft.js': null });
  expect(await agent.stop('Deleted `draft.js`.')).toEqual({});
  commit(upstream, { 'theirs.js': 'three\n' });
  git(root, 'pull', '-q');
  expect((await agent.stop('Updated `theirs.js`.')).hold?.reason).toContain('theirs.js has not changed');
});
