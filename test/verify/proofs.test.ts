import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProject } from '../../src/platform/project.js';
import { enforcedPolicy, POLICY_FILE, writtenPolicy } from '../../src/policy/load.js';
import { userPolicyFile } from '../../src/platform/state.js';
import { parsePolicy } from '../../src/policy/parse.js';
import { attest } from '../../src/session/attest.js';
import { callerOf } from '../../src/session/caller.js';
import { verify } from '../../src/verify/index.js';
import { makeAgent } from '../support/agent.js';
import { trust } from '../support/person.js';
import { githubToken } from '../support/secrets.js';
import { commit, countersign, countersignAtTerminal, makeRepository, writeFiles } from '../support/world.js';
import { beginSession, BROKEN, GOOD, makeShop, makeWitness } from './shop.js';

const EDIT = { 'src/add.js': `${GOOD}// edited\n` };
const LATER_EDIT = { 'src/add.js': `${GOOD}// edited again\n` };
const SEEN = '[proofs]\ncode = ["seen"]\n';
const SIGN_OFF = `${SEEN}[verify_recipes]\nseen = { kind = "manual", by = "person" }\n`;
const byAdapter = (cmd: string, kind = 'tests') =>
  `${SEEN}[verify_recipes]\nseen = { kind = "adapter", adapter = "tests" }\n\n` +
  `[[adapters]]\nname = "tests"\ncmd = "${cmd}"\nkind = "${kind}"\nsuccess = "exit0"\n`;

const shopWith = (policy: string, files = {}) => makeShop({ [POLICY_FILE]: policy, ...files });
const attestAs = (root: string, person: boolean) =>
  attest(
    callerOf(findProject(root), undefined),
    { proof: 'seen', evidence: 'I looked' },
    { by: 'x', channel: 'test', person },
  );
const statuses = async (root: string, message = 'Done.') => {
  const { verdict, proofs } = await verify(message, { cwd: root });
  return [verdict, ...proofs.map(({ status }) => status)];
};

describe('a required proof', () => {
  test('with no recipe is pending, met by an attestation, and stale after an edit but not after a commit', async () => {
    const root = shopWith(SEEN);
    writeFiles(root, EDIT);
    expect(await statuses(root)).toEqual(['incomplete', 'pending']);
    attestAs(root, false);
    expect((await verify('Done.', { cwd: root })).proofs[0]).toMatchObject({
      status: 'met',
      reason: expect.stringContaining('an agent'),
    });
    commit(root, {});
    expect((await verify('Done.', { cwd: root, since: 'HEAD~1' })).proofs[0]?.status).toBe('met');
    writeFiles(root, LATER_EDIT);
    expect(await statuses(root)).toEqual(['incomplete', 'stale']);
  });

  test('is needed only by "done", and only for its type', async () => {
    const root = shopWith(SEEN);
    writeFiles(root, { 'README.md': 'x' });
    expect(await statuses(root)).toEqual(['pass']);
    expect((await verify('Done.', { cwd: root, changeTypes: ['code'] })).verdict).toBe('incomplete');
    writeFiles(root, EDIT);
    expect(await statuses(root, 'All tests pass.')).toEqual(['pass']);
    expect((await verify('Still working on it.', { cwd: root, changeTypes: ['code'] })).proofs).toEqual([]);
    expect((await verify(undefined, { cwd: root })).verdict).toBe('incomplete');
  });

  test("that is reserved for a person takes no agent's word, and an agent cannot displace the person's", async () => {
    const root = shopWith(SIGN_OFF);
    writeFiles(root, EDIT);
    expect(attestAs(root, false).verdict).toBe('incomplete');
    expect(await statuses(root)).toEqual(['incomplete', 'pending']);
    attestAs(root, true);
    attestAs(root, false);
    expect(await statuses(root)).toEqual(['pass', 'met']);
  });

  test.each([
    ['node check.js', 'script', 'process.exit(0)', ['pass', 'met']],
    ['node check.js', 'tests', 'process.exit(1)', ['fail', 'failed']],
    ['no-such-program-here', 'tests', '', ['incomplete', 'unproven']],
  ])('that can be run (%s, %s, %s) is decided by the run alone', async (cmd, kind, script, expected) => {
    const root = makeRepository({ [POLICY_FILE]: byAdapter(cmd, kind), 'check.js': script });
    writeFiles(root, EDIT);
    expect(attestAs(root, true).verdict).toBe('incomplete');
    expect(await statuses(root)).toEqual(expected);
  });

  test('may be a discovered check', async () => {
    const root = shopWith(`${SEEN}[verify_recipes]\nseen = { kind = "check", check = "tests" }\n`);
    writeFiles(root, { 'src/add.js': BROKEN });
    expect(await statuses(root)).toEqual(['fail', 'failed']);
  });

  test('may be the secret scan, which looks only at the work and never repeats a secret', async () => {
    const token = githubToken();
    const root = shopWith(`${SEEN}[verify_recipes]\nseen = { kind = "secrets" }\n`);
    writeFiles(root, { 'mine.js': `use('${token}')` });
    const { stop } = beginSession(root);
    writeFiles(root, EDIT);
    expect(await stop('Done.')).toEqual({});
    commit(root, { 'mine.js': null, 'src/key.js': `use('${token}')` });
    commit(root, { 'src/key.js': null });
    const { reason } = (await stop('Done.')).hold!;
    expect([reason.includes('src/key.js'), reason.includes(token)]).toEqual([true, false]);
  });
});

describe('at a stop', () => {
  test('"done" is sent back until its proof is on record and fresh', async () => {
    const root = shopWith(SEEN);
    const { stop } = beginSession(root);
    writeFiles(root, EDIT);
    expect(await stop('Still working on it.')).toEqual({});
    expect((await stop('Done.')).hold?.reason).toMatch(/Pending manual attestation.*countersign attest seen/);
    attestAs(root, false);
    writeFiles(root, LATER_EDIT);
    expect((await stop('There you go.')).hold?.reason).toMatch(/Stale/);
    attestAs(root, false);
    expect(await stop('Done.')).toEqual({});
  });

  test.each(['I could not finish the task.', "I'm still working on it."])('%s ends the loop', async (message) => {
    const root = shopWith(SEEN);
    const { stop } = beginSession(root);
    writeFiles(root, EDIT);
    await stop('Done.');
    expect((await stop(message)).hold).toBeUndefined();
  });

  test("a person's proof sends the agent back once, and then the person gets the command", async () => {
    const root = shopWith(SIGN_OFF);
    const { stop } = beginSession(root);
    writeFiles(root, EDIT);
    expect((await stop('Done.')).hold?.reason).toMatch(/Only a person/);
    expect(await stop('It waits for your sign-off.')).toEqual({
      toPerson: expect.stringContaining('countersign attest seen'),
    });
  });

  test('what the checks leave behind does not make an attestation stale', async () => {
    const root = shopWith(
      SEEN,
      makeWitness("require('node:fs').writeFileSync('report.xml', String(Math.random()))").files,
    );
    const { stop } = beginSession(root);
    writeFiles(root, EDIT);
    await stop('Done.');
    attestAs(root, false);
    expect([await stop('Done.'), await stop('Done.')]).toEqual([{}, {}]);
  });

  test.each([false, true])(
    'an adapter that no person has accepted never runs (trusted before: %s)',
    async (wasTrusted) => {
      const witness = makeWitness();
      const root = makeRepository({ 'check.js': witness.files['test/witness.test.js'].replace(/.*add\.js.*/, '') });
      if (wasTrusted) trust(root);
      commit(root, { [POLICY_FILE]: byAdapter('node check.js') });
      const { stop, verifications } = beginSession(root, { trusted: false });
      writeFiles(root, EDIT);
      attestAs(root, false);
      expect((await stop('Done.')).toPerson).toMatch(/countersign trust/);
      expect([witness.runs(), verifications().at(-1)?.verdict]).toEqual([[], 'incomplete']);
      await verify('Done.', { cwd: root });
      expect(witness.runs()).toHaveLength(1);
    },
  );
});

describe('the policy', () => {
  test('of an untrusted project cannot loosen a proof, and a trusted one replaces a recipe whole', () => {
    const user = path.parse(userPolicyFile());
    writeFiles(user.dir, { [user.base]: `${byAdapter('make check')}` });
    const project = findProject(shopWith('[proofs]\nui = ["more"]\n[verify_recipes]\nseen = { kind = "manual" }\n'));
    const [enforced, written] = [enforcedPolicy(project).policy, writtenPolicy(project)];
    writeFiles(user.dir, { [user.base]: null });
    expect(enforced).toMatchObject({
      proofs: { code: ['seen'], ui: ['more'] },
      verify_recipes: { seen: { kind: 'adapter' } },
    });
    expect(written.verify_recipes).toEqual({ seen: { kind: 'manual', by: 'anyone' } });
  });

  test('keeps a proof that was dropped without trust', () => {
    const root = shopWith(SIGN_OFF);
    trust(root);
    writeFiles(root, { [POLICY_FILE]: '' });
    expect(enforcedPolicy(findProject(root)).policy).toMatchObject({
      proofs: { code: ['seen'] },
      verify_recipes: { seen: { by: 'person' } },
    });
  });

  test.each([
    ['[proofs]\ncod = []', /proofs.cod is not a known key/],
    ['[proofs]\ncode = ["a; rm x"]', /must be a name/],
    ['[verify_recipes]\na = { kind = "magic" }', /verify_recipes.a.kind must be .*"adapter"/],
    ['[[adapters]]\nname = "a"\ncmd = "x"\nsuccess = "always"', /success must be "exit0"/],
  ])('%s is refused', (toml, message) => {
    expect(parsePolicy(toml)).toMatchObject({ faults: [{ message: expect.stringMatching(message) }] });
  });
});

describe('the commands', () => {
  const ATTEST = ['attest', 'seen', '--evidence', 'I looked', '--json'];
  const atTerminal = async (root: string) => (await countersignAtTerminal(root, ATTEST, '')).screen;

  test("an attestation is a person's only at a terminal, while no agent is making one", async () => {
    const root = shopWith(SIGN_OFF);
    expect(JSON.parse(countersign(root, ATTEST).stdout)).toMatchObject({
      verdict: 'incomplete',
      attestation: { person: false },
    });
    const agent = makeAgent(root);
    const call = await agent.bash(`env -i script -qec 'countersign attest seen --evidence x' /dev/null`);
    expect(await atTerminal(root)).toMatch(/"by": "claude-code".*"person": false/s);
    await call.finish();
    expect(await atTerminal(root)).toContain('"person": true');
  });

  test('--run-id keeps one baseline and one ledger', () => {
    const root = shopWith(SEEN);
    const run = (...args: string[]) => countersign(root, [...args, '--run-id', 'nightly']);
    run('preflight');
    commit(root, EDIT);
    expect(run('verify', 'Done.')).toMatchObject({ status: 3, stdout: expect.stringMatching(/seen +pending/) });
    expect([run(...ATTEST).status, run('verify', 'Done.').status]).toEqual([0, 0]);
    const [{ session, records }] = JSON.parse(countersign(root, ['log', '--json']).stdout).sessions;
    expect([session, ...records.map(({ type }) => type)]).toEqual(['run-nightly', 'verify', 'attest', 'verify']);
    expect(countersign(root, ['log', 'verify']).status).toBe(0);
    expect(countersign(root, ['audit']).status).toBe(0);
  });

  test.each([
    [['attest', 'sean', '--evidence', 'x'], /no proof "sean". It has seen/],
    [['attest', 'seen', '--evidence', ' '], /--evidence must not be empty/],
    [['verify', 'Done.', '--change-type', 'kode'], /The types are commit, code/],
    [['verify', 'Done.', '--run-id', '../x'], /--run-id takes/],
  ])('%j is bad input', (args, message) => {
    expect(countersign(shopWith(SEEN), args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});
