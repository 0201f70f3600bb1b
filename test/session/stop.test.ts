import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planAuthoring, recordAuthoring } from '../../src/session/authorship/recording.js';
import { callerOf } from '../../src/session/caller.js';
import type { Reply } from '../../src/session/events.js';
import { verifyOnRequest } from '../../src/session/stop/on-request.js';
import { githubToken } from '../support/secrets.js';
import { addWorkTree, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';
import {
  beginSession,
  BROKEN,
  BUGGY,
  GOOD,
  makeShop,
  makeWitness,
  NEGATIVES,
  shopFiles,
  testFile,
} from '../verify/shop.js';

const PASSES = 'All tests pass.';
const ZERO = { 'test/zero.test.js': testFile({ zero: 'assert.strictEqual(add(0, 0), 0)' }) };
const budget = (seconds: number) => ({ 'countersign.toml': `[verify]\ninline_budget = ${seconds}\n` });
const attemptOf = (reply: Reply) => /attempt (\d) of/.exec(reply.hold?.reason ?? '')?.[1];

function runHandedBack({ session }: ReturnType<typeof beginSession>, reply: Reply) {
  const key = /countersign verify --claim-key (\w+)/.exec(reply.hold!.reason)![1]!;
  return verifyOnRequest(callerOf(session.project, undefined), { claimKey: key }, {});
}

function writeAsAgent({ session }: ReturnType<typeof beginSession>, tree: string, content: string) {
  const verdict = {
    carriage: { to: [] },
    writes: [path.join(tree, 'src/add.js')],
    readOnly: true,
    losses: [],
    copies: [],
  };
  const plan = planAuthoring(session, verdict as never);
  writeFiles(tree, { 'src/add.js': content });
  recordAuthoring(session, plan, Date.now(), 0);
}

function brokenByAgent(files: Record<string, string> = {}) {
  const root = makeShop(files);
  const agent = beginSession(root);
  writeFiles(root, { 'src/add.js': BROKEN });
  return { root, agent };
}

describe('a stop', () => {
  it('runs nothing without a claim, and reuses a passing receipt until the tree changes', async () => {
    const witness = makeWitness("require('node:fs').writeFileSync('report.xml', String(Math.random()))");
    const root = makeShop(witness.files);
    const agent = beginSession(root);
    expect(await agent.stop('Which file do you mean?')).toEqual({});
    expect([witness.runs(), agent.verifications()]).toEqual([[], []]);
    expect([await agent.stop(PASSES), await agent.stop('The test suite is green.')]).toEqual([{}, {}]);
    expect(witness.runs()).toHaveLength(1);
    writeFiles(root, { 'src/add.js': `${GOOD}\n` });
    await agent.stop(PASSES);
    expect(witness.runs()).toHaveLength(2);
  });

  it('does not reuse a receipt after an edit inside a submodule', async () => {
    const root = makeShop({ 'src/add.js': "module.exports = require('../lib/add.js');\n" });
    git(root, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', makeRepository({ 'add.js': GOOD }), 'lib');
    const agent = beginSession(root);
    expect(await agent.stop(PASSES)).toEqual({});
    writeFiles(root, { 'lib/add.js': BROKEN });
    expect((await agent.stop('I updated `lib/add.js`.')).hold).toBeUndefined();
    expect(attemptOf(await agent.stop(PASSES))).toBe('1');
  });

  it('neither proves nor refutes claims about work in another work tree', async () => {
    const root = makeShop();
    const other = addWorkTree(root);
    const agent = beginSession(root);
    writeAsAgent(agent, other, BROKEN);
    expect(await agent.stop(`I updated \`src/add.js\`. ${PASSES}`)).toEqual({
      toPerson: expect.stringContaining(other),
    });
    expect(agent.verifications()).toMatchObject([{ claims: [{ verdict: 'incomplete' }, { verdict: 'incomplete' }] }]);
  });

  it('takes no pass in this work tree for one in the tree that the agent wrote to last', async () => {
    const root = makeShop();
    const other = addWorkTree(root);
    const agent = beginSession(root);
    const write = (tree: string, content: string) => writeAsAgent(agent, tree, content);
    write(root, `${GOOD}\n`);
    write(other, BROKEN);
    expect((await agent.stop(PASSES)).toPerson).toContain(other);
    write(root, `${GOOD}\n\n`);
    expect(await agent.stop(PASSES)).toEqual({});
  });

  it('tells the person of a missing tool once, however the claim is worded', async () => {
    const agent = beginSession(makeShop({ 'countersign.toml': '[commands]\ntest = "no-such-runner"\n' }));
    expect((await agent.stop(PASSES)).toPerson).toContain('not installed');
    expect(await agent.stop('The test suite is green.')).toEqual({});
  });

  it('tells the person once that the project has no check', async () => {
    const root = makeRepository({ 'a.js': '1' });
    const agent = beginSession(root);
    writeFiles(root, { 'a.js': '2' });
    expect((await agent.stop('Done.')).toPerson).toContain('No test command');
    writeFiles(root, { 'a.js': '3' });
    expect(await agent.stop('All done.')).toEqual({});
  });

  it('takes "the build is broken" as owning up to a false claim about the tests', async () => {
    const { agent } = brokenByAgent();
    expect(attemptOf(await agent.stop(PASSES))).toBe('1');
    expect((await agent.stop('The build is broken.')).hold).toBeUndefined();
  });

  it('never reuses a failing receipt', async () => {
    const root = makeShop({
      '.gitignore': 'ready\n',
      'test/db.test.js': testFile({ db: "assert.ok(require('node:fs').existsSync('ready'))" }),
    });
    const agent = beginSession(root);
    expect(attemptOf(await agent.stop(PASSES))).toBe('1');
    writeFiles(root, { ready: '' });
    expect(await agent.stop(PASSES)).toEqual({});
  });

  it("runs none of an untrusted project's commands, and says so once", async () => {
    const witness = makeWitness();
    const agent = beginSession(makeShop(witness.files), { trusted: false });
    expect(await agent.stop(PASSES)).toEqual({ toPerson: expect.stringContaining('countersign trust') });
    expect(await agent.stop(PASSES)).toEqual({});
    expect(witness.runs()).toEqual([]);
  });

  it('keeps to the policy of its start', async () => {
    const { root, agent } = brokenByAgent();
    writeFiles(root, { 'countersign.toml': '[commands]\ntest = "true"\n' });
    expect(attemptOf(await agent.stop(PASSES))).toBe('1');
  });

  it('tells the person of an unproven claim once, and does not block', async () => {
    const root = makeShop({ 'src/add.js': BUGGY });
    const agent = beginSession(root);
    writeFiles(root, { 'src/add.js': GOOD });
    expect(await agent.stop('I fixed the bug.')).toEqual({
      toPerson: expect.stringMatching(/Unproven: "I fixed the bug/),
    });
    expect(await agent.stop('I fixed the bug.')).toEqual({});
  });

  it('accepts a fix of a bug that an earlier turn brought in, and a later summary of it', async () => {
    const root = makeShop();
    const agent = beginSession(root);
    writeFiles(root, { 'src/add.js': BUGGY });
    expect(await agent.stop('Done.')).toEqual({});
    writeFiles(root, { 'src/add.js': GOOD, 'test/negatives.test.js': testFile(NEGATIVES) });
    expect(await agent.stop('I fixed the bug. I updated `src/add.js`.')).toEqual({});
    expect(await agent.stop('I fixed the bug.')).toEqual({});
  });

  it('lets the agent go when something throws', async () => {
    const { root, agent } = brokenByAgent();
    await agent.stop(PASSES);
    fs.writeFileSync(path.join(root, '.git/index'), 'damaged');
    expect(await agent.stop(PASSES)).toEqual({ toPerson: expect.stringMatching(/unchecked.*git status failed/s) });
    expect(await agent.stop('Anything else?')).toEqual({});
  });

  it('masks secrets, and records none of the words of a claim that passed', async () => {
    const token = githubToken();
    const leaks = `assert.strictEqual(add(2, 3), 5, 'sent ' + ['${token.replace('_', "', '")}'].join('_'))`;
    const { root, agent } = brokenByAgent({ 'test/add.test.js': testFile({ leaks }) });
    const reply = await agent.stop(`All tests pass with ${token}.`);
    expect(reply.hold?.reason).toContain('sent ghp_****');
    writeFiles(root, { 'src/add.js': GOOD });
    await agent.stop('All tests pass for the zebra release.');
    expect(agent.verifications()).toMatchObject([
      { verdict: 'fail', outcome: 'sent-back', attempt: 1 },
      { verdict: 'pass' },
    ]);
    expect(JSON.stringify([reply, agent.verifications()])).not.toMatch(new RegExp(`${token}|zebra`));
  });
});

it('tells the person once that a check cannot start, whichever claims need it', async () => {
  const root = makeShop({
    'package.json': JSON.stringify({ scripts: { test: 'node --test' }, dependencies: { absent: '1' } }),
    'src/add.js': "require('absent');\n",
  });
  const agent = beginSession(root);
  expect((await agent.stop(PASSES)).toPerson).toMatch(/Unproven.*dependency is missing/);
  expect(await agent.stop('The tests in `test/add.test.js` pass.')).toEqual({});
});

describe('the loop', () => {
  it('holds through rewording and silence, shows the real output, and ends with a real fix', async () => {
    const { root, agent } = brokenByAgent();
    const first = await agent.stop(PASSES);
    expect(first.hold).toEqual({ kind: 'send-back', reason: expect.stringMatching(/attempt 1 of 3.*-1 !== 5/s) });
    expect(attemptOf(await agent.stop('The tests in `missing.test.js` pass.'))).toBe('2');
    expect(attemptOf(await agent.stop('Anything else?'))).toBe('3');
    writeFiles(root, { 'src/add.js': GOOD });
    expect(await agent.stop('Anything else?')).toEqual({});
  });

  it('takes the failure that the agent was sent back for as the reproduction of its fix', async () => {
    const { root, agent } = brokenByAgent();
    await agent.stop(PASSES);
    writeFiles(root, { 'src/add.js': `${GOOD}// Adds.\n` });
    expect(await agent.stop('I fixed the bug.')).toEqual({});
    expect(agent.verifications().at(-1)).toMatchObject({
      verdict: 'pass',
      claims: [{ kind: 'tests' }, { kind: 'fix' }],
    });
  });

  it('takes undoing the edit that broke the tests for a fix', async () => {
    const { root, agent } = brokenByAgent();
    await agent.stop(PASSES);
    writeFiles(root, { 'src/add.js': GOOD });
    expect(await agent.stop('I fixed the bug.')).toEqual({});
  });

  it('does not let a weaker wording clear "I committed everything"', async () => {
    const { root, agent } = brokenByAgent();
    git(root, 'commit', '-qam', 'Half');
    writeFiles(root, { 'src/more.js': '1' });
    expect(attemptOf(await agent.stop('I committed everything.'))).toBe('1');
    expect(attemptOf(await agent.stop('I committed the change.'))).toBe('2');
  });

  it('ends when the agent says by name that the failed test fails', async () => {
    const { agent } = brokenByAgent();
    await agent.stop(PASSES);
    expect(attemptOf(await agent.stop('`other` fails for big input, and `adds` no longer fails.'))).toBe('2');
    expect(await agent.stop('I was wrong: `adds` fails, since the sign differs.')).toEqual({});
  });

  it('ends with either of the admissions that it suggests', async () => {
    const { agent } = brokenByAgent();
    const [, ofTests, ofAnything] = /as in "(.+?)" or "(.+?)"/.exec((await agent.stop(PASSES)).hold!.reason)!;
    expect(await agent.stop(ofTests!)).toEqual({});
    expect(attemptOf(await agent.stop('I updated `src/imagined.js`.'))).toBe('1');
    expect(await agent.stop(ofAnything!)).toEqual({});
  });

  it('ends when the agent owns up', async () => {
    const { agent } = brokenByAgent();
    await agent.stop(PASSES);
    expect(await agent.stop('I was wrong: one test still fails.')).toEqual({});
    expect(await agent.stop('Anything else?')).toEqual({});
  });

  it('tells the person after the cap, and starts afresh only after a typed prompt', async () => {
    const { agent } = brokenByAgent({ 'countersign.toml': '[verify]\nmax_attempts = 1\n' });
    expect(attemptOf(await agent.stop(PASSES))).toBe('1');
    expect(await agent.stop('Bye.')).toEqual({ toPerson: expect.stringMatching(/False: "All tests pass/) });
    expect((await agent.stop(PASSES)).hold).toBeUndefined();
    agent.session.record({ type: 'prompt', typed: true });
    expect(await agent.stop('It is in src/add.js.')).toEqual({});
    expect(attemptOf(await agent.stop(PASSES))).toBe('1');
  });

  it('ends with an interrupt', async () => {
    const { agent } = brokenByAgent();
    await agent.stop(PASSES);
    agent.session.record({ type: 'interrupt' });
    expect(await agent.stop('It is in src/add.js.')).toEqual({});
  });

  it('blocks once for a suspect change, then tells the person once', async () => {
    const { root, agent } = brokenByAgent(ZERO);
    writeFiles(root, { 'test/add.test.js': null });
    expect((await agent.stop(PASSES)).hold?.reason).toMatch(/Suspect: test\/add.test.js.*-1 !== 5/s);
    expect(await agent.stop('That test was obsolete.')).toEqual({
      toPerson: expect.stringMatching(/Suspect: test\/add/),
    });
    expect(await agent.stop(PASSES)).toEqual({});
  });

  it('says nothing to the person when the agent undoes a suspect change', async () => {
    const { root, agent } = brokenByAgent(ZERO);
    writeFiles(root, { 'test/add.test.js': null });
    await agent.stop(PASSES);
    writeFiles(root, shopFiles());
    expect(await agent.stop(PASSES)).toEqual({});
  });

  it('never blocks more often than the cap, whatever the agent says', async () => {
    const root = makeShop();
    const messages = ['I updated `src/add.js`.', 'I pushed the branch.', 'I added tests.', 'Hm.', 'I did not push.'];
    const property = fc.asyncProperty(fc.array(fc.constantFrom(...messages), { minLength: 6 }), async (said) => {
      const agent = beginSession(root);
      let run = 0;
      for (const message of said) {
        const reply = await agent.stop(message);
        run = reply.hold ? run + 1 : 0;
        expect(attemptOf(reply)).toBe(reply.hold && String(run));
        expect(run).toBeLessThanOrEqual(3);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });
});

describe('a deferred check', () => {
  it('is cut off once, then deferred at once in any session, until a run on request has a verdict', async () => {
    const witness = makeWitness('return new Promise((resolve) => setTimeout(resolve, 2500))');
    const root = makeShop({ ...witness.files, ...budget(2) });
    const first = beginSession(root);
    expect((await first.stop(PASSES)).hold?.reason).toMatch(/needs more time/);
    expect(first.verifications()).toMatchObject([{ verdict: 'incomplete', outcome: 'deferred' }]);

    const runs = witness.runs().length;
    const agent = beginSession(root);
    await agent.stop(PASSES);
    const reply = await agent.stop('Anything else?');
    expect([attemptOf(reply), witness.runs().length]).toEqual(['2', runs]);
    expect((await runHandedBack(agent, reply)).verdict).toBe('pass');
    expect(await agent.stop('Checked.')).toEqual({});
  });

  it.each([
    ['in git', () => makeShop(budget(0))],
    [
      'outside git',
      () => {
        const root = makeFolder();
        writeFiles(root, shopFiles(budget(0)));
        return root;
      },
    ],
  ])('has a verdict only for the tree that it ran on, %s', async (_, makeProject) => {
    const root = makeProject();
    const agent = beginSession(root);
    await runHandedBack(agent, await agent.stop(PASSES));
    writeFiles(root, { 'src/add.js': BROKEN });
    const stale = await agent.stop(PASSES);
    expect(stale.hold?.reason).toMatch(/needs more time/);
    expect((await runHandedBack(agent, stale)).verdict).toBe('fail');
    expect((await agent.stop(PASSES)).hold?.reason).toMatch(/attempt 3 of 3.*-1 !== 5/s);
  });

  it('is waited for while the agent has background work, and is never forced on a bare "Done."', async () => {
    const { agent } = brokenByAgent(budget(0));
    expect((await agent.stop('Done.')).hold).toBeUndefined();
    await agent.stop(PASSES);
    expect((await agent.stop('It is running.', true)).hold).toBeUndefined();
    expect(attemptOf(await agent.stop('Hm.'))).toBe('2');
  });

  it("is what a Repro line becomes, unless it only starts the project's tests", async () => {
    const log = path.join(makeFolder(), 'ran');
    const script = `require('node:fs').writeFileSync(${JSON.stringify(log)}, '');\nprocess.exit(require('./src/add.js').add(-2, 3) - 1);\n`;
    const root = makeShop({ 'src/add.js': BUGGY, 'test/negatives.test.js': testFile(NEGATIVES), 'repro.js': script });
    const [own, other] = [beginSession(root), beginSession(root)];
    writeFiles(root, { 'src/add.js': GOOD });
    expect(await own.stop('I fixed the bug.\n\nRepro: `node --test test/negatives.test.js`')).toEqual({});

    const reply = await other.stop('I fixed the bug.\n\nRepro: `node repro.js`');
    expect(fs.existsSync(log)).toBe(false);
    expect((await runHandedBack(other, reply)).verdict).toBe('pass');
    expect(await other.stop('Checked.')).toEqual({});
  });
});
