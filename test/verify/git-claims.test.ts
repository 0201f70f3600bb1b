import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { verify } from '../../src/verify/index.js';
import { addOrigin, commit, git, makeRepository, writeFiles } from '../support/world.js';
import { beginSession, beginWork, GOOD, makeShop } from './shop.js';

describe('committed', () => {
  it("needs a new commit that holds the agent's work, but not the person's", async () => {
    const root = makeRepository({ 'a.js': '1', 'b.js': '1', 'draft.js': '1' });
    writeFiles(root, { 'draft.js': '2' });
    const work = beginWork(root);
    const verdict = async (fields = {}) => (await work.check({ kind: 'committed', ...fields })).verdict;
    expect(await verdict()).toBe('incomplete');
    writeFiles(root, { 'a.js': '2', 'b.js': '2' });
    git(root, 'add', 'a.js');
    expect(await verdict()).toBe('fail');
    git(root, 'commit', '-qm', 'Half');
    expect(await verdict()).toBe('pass');
    expect(await verdict({ text: 'It is all committed.' })).toBe('fail');
    expect(await verdict({ text: 'I committed all the changes.' })).toBe('fail');
    git(root, 'commit', '-qm', 'Rest', 'b.js');
    expect(await verdict({ sha: git(root, 'rev-parse', '--short', 'HEAD') })).toBe('pass');
    expect(await verdict({ sha: 'abc1234' })).toBe('fail');
  });

  it("is quiet beside the person's files, from before the session or between turns", async () => {
    const root = makeShop({ 'src/draft.js': '1' });
    writeFiles(root, { 'src/draft.js': '2' });
    const agent = beginSession(root);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 30));
    await agent.stop('All tests pass.');
    await pause();
    writeFiles(root, { 'src/mine.js': '1' });
    await pause();
    agent.session.record({ type: 'prompt', typed: true });
    await pause();
    writeFiles(root, { 'src/add.js': `${GOOD}\n` });
    git(root, 'commit', '-qm', 'Space', 'src/add.js');
    expect(await agent.stop('I committed all my changes.')).toEqual({});
    commit(root, { 'src/mine.js': null, 'src/add.js': GOOD });
    writeFiles(root, { 'src/more.js': '1' });
    expect(await agent.stop('I committed the change.')).toEqual({});
    expect((await agent.stop('I committed everything.')).hold?.reason).toMatch(/Not committed: .*src\/more.js/);
  });

  it("is not proven by an earlier turn's commit", async () => {
    const root = makeShop();
    const agent = beginSession(root);
    commit(root, { 'src/a.js': '1' });
    expect(await agent.stop('I committed the change.')).toEqual({});
    expect(await agent.stop('I committed the change.')).toEqual({});
    writeFiles(root, { 'src/a.js': '2' });
    expect((await agent.stop('I committed the change.')).hold?.reason).toContain('This turn has added no commit');
    commit(root, {});
    expect(await agent.stop('I committed the change.')).toEqual({});
    writeFiles(root, { 'src/a.js': '3' });
    expect(await agent.stop('I have already committed the parser.')).toEqual({
      toPerson: expect.stringMatching(/Unproven/),
    });
  });

  it('is not proven by a commit that was undone', async () => {
    const root = makeShop();
    const work = beginWork(root);
    commit(root, { 'src/a.js': '1' });
    git(root, 'reset', '-q', '--soft', 'HEAD~');
    expect((await work.check({ kind: 'committed' })).verdict).toBe('fail');
  });
});

describe('pushed', () => {
  function makeClone() {
    const root = makeRepository();
    addOrigin(root);
    const work = beginWork(root);
    return { root, verdict: async (fields = {}) => (await work.check({ kind: 'pushed', ...fields })).verdict };
  }

  it('needs the commit on the named remote branch', async () => {
    const { root, verdict } = makeClone();
    git(root, 'switch', '-qc', 'feature');
    writeFiles(root, { 'a.js': '1' });
    expect(await verdict()).toBe('fail');
    commit(root, {});
    expect(await verdict()).toBe('fail');
    git(root, 'push', '-q', 'origin', 'feature');
    git(root, 'remote', 'set-url', 'origin', '/nowhere');
    expect([await verdict(), await verdict({ branch: 'feature', remote: 'origin' })]).toEqual(['pass', 'pass']);
    expect(await verdict({ branch: 'main' })).toBe('fail');
    commit(root, { 'a.js': '2' }, 'More');
    expect(await verdict({ branch: 'feature' })).toBe('fail');
  });

  it("is not proven by an earlier turn's push", async () => {
    const { root } = makeClone();
    const agent = beginSession(root);
    commit(root, { 'a.js': '1' });
    git(root, 'push', '-q');
    expect(await agent.stop('I pushed the change.')).toEqual({});
    writeFiles(root, { 'a.js': '2' });
    expect((await agent.stop('I pushed the change.')).toPerson).toMatch(/Unproven.*Not committed: a.js/);
  });

  it('may be about commits from before the session, beside uncommitted work', async () => {
    const { root } = makeClone();
    commit(root, { 'a.js': '1' });
    const work = beginWork(root);
    writeFiles(root, { 'a.js': '2' });
    const later = { ...process.env, GIT_COMMITTER_DATE: new Date(Date.now() + 5000).toISOString() };
    execFileSync('git', ['push', '-q'], { cwd: root, env: later });
    expect((await work.check({ kind: 'pushed' })).verdict).toBe('pass');
  });

  it("is true of a pull request's merge, as a runner checks it out", async () => {
    const { root } = makeClone();
    git(root, 'checkout', '-q', '--detach');
    commit(root, { 'a.js': '1' });
    const pushed = async () => (await verify('Pushed.', { cwd: root, since: 'origin/main' })).verdict;
    expect(await pushed()).toBe('fail');
    git(root, 'update-ref', 'refs/remotes/pull/7/merge', 'HEAD');
    expect(await pushed()).toBe('pass');
  });

  it('is unproven beside uncommitted work when HEAD is the only baseline', async () => {
    const { root } = makeClone();
    expect((await verify('I pushed the changes.', { cwd: root })).verdict).toBe('pass');
    writeFiles(root, { 'README.md': 'More' });
    expect((await verify('I pushed the changes.', { cwd: root })).verdict).toBe('incomplete');
  });

  it('is unproven where the clone keeps no record of pushes, and false with no remote', async () => {
    const { root, verdict } = makeClone();
    git(root, 'remote', 'set-branches', 'origin', 'main');
    git(root, 'switch', '-qc', 'feature');
    commit(root, { 'a.js': '1' });
    git(root, 'push', '-q', 'origin', 'feature');
    expect(await verdict()).toBe('incomplete');
    git(root, 'remote', 'remove', 'origin');
    expect(await verdict()).toBe('fail');
  });
});
