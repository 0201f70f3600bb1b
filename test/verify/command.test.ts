import { describe, expect, it } from 'vitest';
import { commit, countersign, git, read, writeFiles } from '../support/world.js';
import { beginSession, BROKEN, GOOD, makeShop, testFile } from './shop.js';

describe('countersign verify', () => {
  it('prints the real output of a false claim, with progress on stderr, and writes SARIF', () => {
    const root = makeShop({ 'src/add.js': BROKEN });
    const { status, stdout, stderr } = countersign(root, ['verify', 'all tests pass', '--sarif', 'out.sarif']);
    expect([status, stderr]).toEqual([1, 'Running node --test\n']);
    expect(stdout).toMatch(/✗ tests.*-1 !== 5.*FAIL {2}1 claim: 1 false\./s);
    expect(JSON.parse(read(root, 'out.sarif')).runs[0].results).toMatchObject([{ ruleId: 'verify.claim-false' }]);
  });

  it('gates a branch against its merge-base', () => {
    const root = makeShop({ 'test/zero.test.js': testFile({ zero: 'assert.strictEqual(add(0, 0), 0)' }) });
    git(root, 'switch', '-qc', 'feature');
    commit(root, { 'src/add.js': BROKEN, 'test/add.test.js': null });
    expect(countersign(root, ['verify', 'all tests pass']).status).toBe(0);
    const { status, stdout } = countersign(root, ['verify', '--since', 'main', '--json']);
    expect([status, JSON.parse(stdout).findings[0].file]).toEqual([4, 'test/add.test.js']);
  });

  it("uses the calling agent's baseline", () => {
    const root = makeShop();
    const env = { CLAUDE_CODE_SESSION_ID: beginSession(root).session.id };
    commit(root, { 'src/add.js': `${GOOD}\n` });
    expect(countersign(root, ['verify', 'I updated `src/add.js`.'], { env }).status).toBe(0);
    expect(countersign(root, ['verify', 'I updated `src/add.js`.']).status).toBe(1);
  });

  it("checks a stored claim by its session's policy, for the next stop", async () => {
    const root = makeShop({ 'countersign.toml': '[verify]\ninline_budget = 0\n' });
    const agent = beginSession(root);
    writeFiles(root, { 'countersign.toml': '[commands]\ntest = "false"\n' });
    const key = /--claim-key (\w+)/.exec((await agent.stop('All tests pass.')).hold!.reason)![1]!;
    expect(countersign(root, ['verify', '--claim-key', key]).status).toBe(0);
    expect(await agent.stop('All tests pass.')).toEqual({});
  });

  it.each([
    [['hello there'], 3, /makes no claim/],
    [[''], 3, /makes no claim/],
    [['--since', 'nowhere'], 2, /nowhere is not a commit/],
    [['--claim-key', '../x'], 2, /No claim with the key/],
    [['all tests pass', '--claim-key', 'abc'], 2, /Leave out the text/],
  ])('%j exits with %i', (args, code, message) => {
    const { status, stdout, stderr } = countersign(makeShop(), ['verify', ...args]);
    expect([status, stdout + stderr]).toEqual([code, expect.stringMatching(message)]);
  });
});
