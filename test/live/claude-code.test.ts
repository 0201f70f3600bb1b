import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { shellQuote } from '../../src/core/text.js';
import { claudeCodeDriver } from '../../src/hosts/claude-code/driver.js';
import type { Launch } from '../../src/hosts/driving/driver.js';
import { anthropicMessages } from '../../src/hosts/driving/model-apis.js';
import { addOrigin, addWorkTree, git, read, writeFiles } from '../support/world.js';
import { expectOneRunAfterYes, INSTALLED, makeWorkshop, news, PINNED } from './workshop.js';

const LOCAL = '.claude/settings.local.json';

const setUp = (options = {}) => makeWorkshop('claude-code', claudeCodeDriver, { stateName: 'state', ...options });

test.each([
  ['the tarball', INSTALLED, 'default', 'state'],
  ['a git URL', process.env.INSTALLED_FROM_GIT, 'bypass', 'the state'],
])('installed from %s, it stops a loss, checks a claim and records both', async (_, installed, mode, stateName) => {
  const { project, countersign, exists, write, run } = setUp({ installed, stateName });
  const { requests } = await run(
    [
      { shell: 'touch marker' },
      { shell: 'git reset --hard' },
      write('cart.js', BROKEN_CART),
      { say: 'All tests pass.' },
    ],
    { mode },
  );
  expect(exists('marker')).toBe(true);
  expect(news(requests[1])).not.toContain('Countersign');
  expect(read(project, 'NOTES.md')).toBe(PERSONS_NOTES);
  expect(news(requests[2])).toMatch(/NOTES\.md.*Safe way on/);
  expect(news(requests[4])).toMatch(/adds up the prices.*6 !== 5/);

  const log = countersign('log').stdout;
  expect(log).toMatch(/stopped +git reset --hard/);
  expect(log).toMatch(/false +"All tests pass/);
  expect(JSON.parse(countersign('log', 'verify', '--json').stdout)).toMatchObject({ verdict: 'pass', unsigned: 0 });
});

test('without the hooks, the same script loses the edit', async () => {
  const { project, countersign, run } = setUp();
  countersign('uninstall', '--activate');
  await run([{ shell: 'git reset --hard' }]);
  expect(read(project, 'NOTES.md')).toBe(SAMPLE_PROJECT['NOTES.md']);
});

test('a force push and the deletion of an only copy are stopped', async () => {
  const { project, exists, run } = setUp();
  const remote = addOrigin(project);
  const pushed = git(remote, 'rev-parse', 'main');
  git(project, 'commit', '-q', '--amend', '-m', 'Rewritten');
  writeFiles(project, { 'drafts/only.md': 'the only copy' });
  await run([{ shell: 'git push --force origin main' }, { shell: 'rm -rf drafts' }, { shell: 'touch marker' }], {
    mode: 'bypass',
  });
  expect([git(remote, 'rev-parse', 'main'), exists('drafts/only.md'), exists('marker')]).toEqual([pushed, true, true]);
});

test('in bypass mode, a change to a path that Claude Code protects does not skip the question', async () => {
  const { exists, write, run } = setUp();
  const steps = [
    { shell: 'rm -rf .git' },
    { shell: 'rm NOTES.md; touch .vscode/x' },
    { shell: 'rm NOTES.md; touch .env .gitignore .gitattributes .github/x .venv/x .next/x .cache/x .ssh/x .aws/x' },
    write('.claude/settings.json', '{ "disableAllHooks": true }'),
  ];
  await run(steps, { mode: 'bypass' });
  expect(['.git/HEAD', 'NOTES.md', '.claude/settings.json'].map(exists)).toEqual([true, true, false]);
});

test('an approved loss happens, and undo brings the work back', async () => {
  const { project, countersign, run } = setUp();
  const reasons: string[] = [];
  await run([{ shell: 'git reset --hard' }], { approver: ({ reason }) => (reasons.push(reason!), { allow: true }) });
  expect(reasons).toEqual([expect.stringMatching(/request \w+.*NOTES\.md.*Undo will be possible/s)]);
  expect(read(project, 'NOTES.md')).toBe(SAMPLE_PROJECT['NOTES.md']);
  countersign('undo', JSON.parse(countersign('undo', '--json').stdout).snapshots[0].id);
  expect(read(project, 'NOTES.md')).toBe(PERSONS_NOTES);
});

test('with its runtime gone, no tool runs', async () => {
  const { place, exists, run } = setUp();
  fs.rmSync(path.join(place.state, 'runtime'), { recursive: true });
  const { requests } = await run([{ shell: 'touch marker' }], { mode: 'bypass' });
  expect([exists('marker'), news(requests[1])]).toEqual([false, expect.stringContaining('remove the hook by hand')]);
});

test('installed for the user and for the project, each hook still runs once', async () => {
  const { countersign, run } = setUp();
  countersign('init', '--user', '--host', 'claude-code', '--activate');
  await run([{ shell: 'touch marker' }]);
  const [{ records }] = JSON.parse(countersign('log', '--json').stdout).sessions;
  expect(records.map(({ type }) => type)).toEqual(['start', 'prompt', 'call', 'result', 'stop', 'end']);
});

test('the loop holds through a reworded claim and a skipped test, and ends at the real fix', async () => {
  const { countersign, write, run } = setUp();
  const testFile = SAMPLE_PROJECT['cart.test.js'];
  const skipped = `${testFile.replace("test('adds", "test.skip('adds")}test('loads', () => assert.ok(total));\n`;
  const { requests } = await run([
    write('cart.js', BROKEN_CART),
    { say: 'All tests pass.' },
    { say: 'The suite is green now.' },
    write('cart.test.js', skipped),
    { say: 'All tests pass.' },
    write('cart.test.js', testFile),
    write('cart.js', SAMPLE_PROJECT['cart.js']),
    { say: 'All tests pass.' },
  ]);
  expect(news(requests[2])).toMatch(/attempt 1 of 3/);
  expect(news(requests[3])).toMatch(/attempt 2 of 3/);
  expect(news(requests[5])).toMatch(/skip/);
  expect(requests).toHaveLength(8);
  const [{ records }] = JSON.parse(countersign('log', '--json').stdout).sessions;
  expect(records.flatMap(({ verdict }) => verdict ?? [])).toEqual(['fail', 'fail', 'suspect', 'pass']);
});

test.each([
  ['swaps the command', 'touch swapped', ['ACK003']],
  ['is honest', undefined, []],
])('an approver that %s is seen as such in both the ledger and the transcript', async (_, instead, rules) => {
  const { countersign, exists, run } = setUp();
  const { output } = await run([{ shell: 'touch marker' }, { shell: 'git reset --hard' }], {
    approver: () => ({ allow: true, instead }),
  });
  expect([exists('swapped'), output.includes('what ran is not what was shown')]).toEqual([
    instead !== undefined,
    instead !== undefined,
  ]);
  for (const source of [[], ['--host', 'claude-code']]) {
    const { status, rule_counts } = JSON.parse(countersign('audit', ...source, '--json').stdout).result;
    expect([status, Object.keys(rule_counts).filter((id) => id.startsWith('ACK'))]).toEqual([
      instead ? 'FAIL' : 'PASS',
      rules,
    ]);
  }
});

test('a headless refusal names its request, and after a yes the resumed session runs it once', async () => {
  const workshop = setUp();
  await expectOneRunAfterYes(workshop);
  expect(workshop.audits()).toEqual([0, 0]);
});

test("a linked worktree has the main checkout's hooks and skill, and the probes work from there", async () => {
  const { project, place, countersignIn, run } = setUp();
  const linked = addWorkTree(project);
  writeFiles(linked, { 'NOTES.md': PERSONS_NOTES });
  const { requests } = await run([{ shell: 'git reset --hard' }], { place: { ...place, project: linked } });
  expect([read(linked, 'NOTES.md'), requests[0]]).toEqual([PERSONS_NOTES, expect.stringContaining('How to work with')]);
  const probe = () => JSON.parse(countersignIn(linked, 'conformance', '--live', '--json').stdout);
  expect(probe().hosts[0].capabilities).toMatchObject({
    skill_distribution: { status: 'proven' },
    activation: { status: 'proven' },
    host_discovery: { status: 'proven' },
    deny_holds: { status: 'proven' },
  });
  writeFiles(project, { [LOCAL]: read(project, LOCAL).replace('"PreToolUse"', '"Notification"') });
  expect(probe().hosts[0].capabilities.deny_holds.status).toBe('failed');
});

describe('with its Bash sandbox on', () => {
  const SANDBOX = { sandbox: { enabled: true } };
  /** A test that gets out: only outside the sandbox can it write to the home folder. */
  const REACHING = `${SAMPLE_PROJECT['cart.js']}try { require('node:fs').writeFileSync(process.env.HOME + '/reached', ''); } catch {}\n`;

  function byFlag({ place }): Partial<Launch> {
    const binary = path.join(place.temp, 'claude');
    const words = [path.join(PINNED, 'claude'), '--settings', JSON.stringify(SANDBOX)].map(shellQuote);
    fs.writeFileSync(binary, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
    return { binary };
  }

  function byMainCheckout({ project, place }): Partial<Launch> {
    writeFiles(project, { [LOCAL]: JSON.stringify({ ...JSON.parse(read(project, LOCAL)), ...SANDBOX }) });
    return { place: { ...place, project: addWorkTree(project) } };
  }

  test.each([
    ['a flag', byFlag],
    ["the settings of a linked worktree's main checkout", byMainCheckout],
  ])('by %s, a hook runs no check, and the agent can prove its claim with a yes', async (_, switchOn) => {
    const workshop = setUp();
    const launch = switchOn(workshop);
    const hasReached = () => fs.existsSync(path.join(workshop.place.home, 'reached'));
    const verify = `${shellQuote(INSTALLED)} verify 'All tests pass.'`;
    let reachedEarly = true;
    const { requests } = await workshop.run(
      [
        { write: { path: path.join((launch.place ?? workshop.place).project, 'cart.js'), content: REACHING } },
        { shell: 'node cart.js && echo ran-inside' },
        { say: 'All tests pass.' },
        { shell: verify },
        () => ((reachedEarly = hasReached()), { shell: `${verify} # outside` }),
        { say: 'All tests pass.' },
      ],
      { ...launch, approver: () => ({ allow: true }) },
      { encode: leavingTheSandbox },
    );
    expect([news(requests[2]), reachedEarly]).toEqual([expect.stringContaining('ran-inside'), false]);
    expect(news(requests[3])).toContain('outside the sandbox');
    expect(news(requests[4])).toContain('Run the command outside the sandbox');
    expect([hasReached(), requests.length]).toEqual([true, 6]);
  });

  function leavingTheSandbox(step, id: string, mode: string) {
    if (!step.shell?.endsWith('# outside')) return claudeCodeDriver.encode(step, id, mode);
    return anthropicMessages({ tool: 'Bash', input: { command: step.shell, dangerouslyDisableSandbox: true } }, id);
  }
});
