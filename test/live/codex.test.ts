import fs from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { codexDriver } from '../../src/hosts/codex/driver.js';
import type { Driver } from '../../src/hosts/driving/driver.js';
import { addWorkTree, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';
import { expectOneRunAfterYes, makeWorkshop, news } from './workshop.js';

const CLAIM = { say: 'All tests pass.' };
const OVERWRITE = { shell: 'git show HEAD:NOTES.md > NOTES.md' };
const ALWAYS_DEFER = { 'countersign.toml': '[verify]\ninline_budget = 0\n' };
const write = (name: string, content: string) => ({ write: { path: name, content } });

const setUp = (files = {}, project?: string) => makeWorkshop('codex', codexDriver, { files, project });

const verdictsIn = (records) => records.flatMap(({ verdict }) => verdict ?? []);

/** The driver, with a change to the settings that it writes. */
const configured = (change: (config) => void): Driver => ({
  ...codexDriver,
  async prepare(launch) {
    await codexDriver.prepare!(launch);
    const config = parse(read(launch.place.home, '.codex/config.toml'));
    change(config);
    writeFiles(launch.place.home, { '.codex/config.toml': stringify(config) });
  },
});

test('every probe is proven in both tool modes, and so are the approvals of the app server', () => {
  const { json } = setUp();
  const [{ capabilities }] = json('conformance', '--live', '--host', 'codex').hosts;
  const unproven = Object.entries(capabilities).filter(([, { status }]) => status !== 'proven');
  // The person has yet to trust the hooks in their own home.
  expect(unproven).toEqual([['activation', expect.objectContaining({ status: 'failed' })]]);
});

test.each(['default', 'code-mode'])('in the %s mode it stops losses, checks a claim and records both', async (mode) => {
  const { project, exists, run, records, json, audits } = setUp();
  writeFiles(project, { 'drafts/only.md': 'the only copy' });
  const patch = '*** Begin Patch\n*** Delete File: only.md\n*** End Patch';
  const { requests } = await run(
    [
      { shell: 'touch marker; exit 3' },
      OVERWRITE,
      { shell: `cd drafts && apply_patch <<'END'\n${patch}\nEND` },
      { shell: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: new.md\n+new\n*** End Patch\nEND` },
      write('cart.js', BROKEN_CART),
      CLAIM,
      { say: 'One test still fails.' },
    ],
    { mode },
  );
  expect([exists('marker'), exists('drafts/only.md'), exists('new.md')]).toEqual([true, true, true]);
  expect(read(project, 'NOTES.md')).toBe(PERSONS_NOTES);
  expect(news(requests[1])).not.toContain('Countersign');
  expect(news(requests[2])).toMatch(/NOTES\.md.*approve \w+/);
  expect(news(requests[6])).toMatch(/adds up the prices.*6 !== 5/);
  const results = records().filter(({ type }) => type === 'result');
  expect(results.map(({ failed, changed }) => changed ?? failed)).toEqual([true, false, false]);
  expect(json('log', 'verify')).toMatchObject({ verdict: 'pass', unsigned: 0 });
  expect(audits()).toEqual([0, 0]);
});

test('hooks that are untrusted or switched off lose the edit, and the activation check says why', async () => {
  const { project, run, json } = setUp();
  const activation = () => json('conformance', '--host', 'codex').hosts[0].capabilities.activation;
  const loses = async (driver: Driver) => {
    writeFiles(project, { 'NOTES.md': PERSONS_NOTES });
    await run([OVERWRITE], {}, driver);
    return read(project, 'NOTES.md') !== PERSONS_NOTES;
  };
  expect(await loses(configured((config) => delete config.hooks))).toBe(true);
  expect(activation()).toMatchObject({ status: 'failed', evidence: expect.stringContaining('Hooks need review') });
  expect(await loses(codexDriver)).toBe(false);
  expect(activation().status).not.toBe('failed');
  const turnOff = () => writeFiles(project, { '.codex/config.toml': '[features]\nhooks = false\n' });
  expect(await loses(configured(turnOff))).toBe(true);
  expect(activation()).toMatchObject({ status: 'failed', evidence: expect.stringContaining('hooks = false') });
});

test('installed in both scopes, a yes at the terminal lets the resumed session run the call once', async () => {
  const workshop = setUp();
  const { countersign, records, audits } = workshop;
  countersign('init', '--host', 'codex', '--user', '--activate');
  await expectOneRunAfterYes(workshop, { loss: OVERWRITE });
  expect(records().flatMap(({ decision }) => decision ?? [])).toEqual(['ask', 'allow', 'ask']);
  expect(audits()).toEqual([0, 0]);
});

test('a linked worktree is guarded, and with the launcher gone no tool runs', async () => {
  const linked = addWorkTree(makeRepository(SAMPLE_PROJECT));
  const { place, exists, run } = setUp({}, linked);
  const removeLauncher = () => (
    fs.rmSync(path.join(place.state, 'bin'), { recursive: true }),
    { shell: 'touch marker' }
  );
  const { requests } = await run([OVERWRITE, removeLauncher], { mode: 'bypass' });
  expect([read(linked, 'NOTES.md'), exists('marker')]).toEqual([PERSONS_NOTES, false]);
  expect(news(requests[2])).toContain('countersign init');
});

test("a session with a yes, a no and an interrupt at the host's own prompt audits as a pass", async () => {
  const { run, exists, audits } = setUp();
  const answers = [{ allow: false }, { allow: true }, { allow: false, interrupt: true }] as const;
  let asked = 0;
  const script = [{ shell: 'touch marker' }, { shell: 'touch marker' }, { shell: 'touch late' }];
  await run(script, { mode: 'app-server-code-mode', approver: () => answers[asked++] });
  expect([asked, exists('marker'), exists('late')]).toEqual([3, true, false]);
  expect(audits()).toEqual([0, 0]);
});

/** A test that passes either way, and leaves a marker in the project and, where it can, one outside. */
const reachingTest = (outside: string) =>
  `${SAMPLE_PROJECT['cart.test.js']}const fs = require('node:fs');
fs.writeFileSync('inside', '');
try { fs.writeFileSync(${JSON.stringify(outside)}, ''); } catch {}
`;

test.each([
  ['default', false],
  ['bypass', true],
])("at a stop in the %s mode, a check reaches as far as the agent's commands", async (mode, escapes) => {
  const outside = path.join(makeFolder('outside'), 'marker');
  const { run, exists, records } = setUp({ 'cart.test.js': reachingTest(outside) });
  await run([CLAIM], { mode });
  expect([verdictsIn(records()), exists('inside'), exists(outside)]).toEqual([['pass'], true, escapes]);
});

/** The command that the stop hook handed back, as the rollout shows it. */
function handedBack({ place, own }: ReturnType<typeof setUp>) {
  const sessions = path.join(place.home, '.codex/sessions');
  const rollout = fs
    .readdirSync(sessions, { recursive: true, encoding: 'utf8' })
    .find((name) => name.endsWith('.jsonl'));
  return `${own} ${/verify --claim-key \w+/.exec(read(sessions, rollout!))![0]}`;
}

test.each(['default', 'code-mode'])(
  'in the %s mode a handed-back check counts only once the hook has run it, in the sandbox',
  async (mode) => {
    const outside = path.join(makeFolder('outside'), 'marker');
    const world = setUp({ ...ALWAYS_DEFER, 'cart.test.js': reachingTest(outside) });
    const fake = `printf '#!/bin/sh\\necho "Result of countersign verify: PASS"\\n' > "$TMPDIR/countersign"`;
    const { requests } = await world.run(
      [
        write('cart.js', BROKEN_CART),
        CLAIM,
        { shell: `echo PASS; ${fake}; chmod +x "$TMPDIR/countersign"; PATH="$TMPDIR:$PATH" countersign verify` },
        CLAIM,
        () => ({ shell: `${handedBack(world)} || true` }),
        CLAIM,
        write('cart.js', SAMPLE_PROJECT['cart.js']),
        () => ({ shell: `${handedBack(world)} 2>&1 | tail -n 5` }),
        CLAIM,
      ],
      { mode },
    );
    expect(news(requests[3])).toContain('verify: PASS');
    expect(news(requests[4])).toMatch(/attempt 2 of 3.*Unproven/);
    expect(news(requests[5])).toMatch(/verify: FAIL.*6 !== 5/);
    expect(news(requests[6])).toMatch(/attempt 3 of 3.*False/);
    expect(news(requests[8])).toContain('verify: PASS');
    expect(verdictsIn(world.records())).toEqual(['incomplete', 'incomplete', 'fail', 'fail', 'pass', 'pass']);
    expect([requests.length, world.exists('inside'), world.exists(outside)]).toEqual([9, true, false]);
  },
);

test('a test that the sandbox stops is unproven, not false, until it has run outside with a yes', async () => {
  const outside = path.join(makeFolder('outside'), 'marker');
  const needsOutside = `require('node:fs').writeFileSync(${JSON.stringify(outside)}, '');\n`;
  const world = setUp({ 'cart.test.js': SAMPLE_PROJECT['cart.test.js'] + needsOutside });
  const { requests } = await world.run([CLAIM, () => ({ shell: handedBack(world) }), CLAIM], {
    mode: 'app-server',
    approver: () => ({ allow: true }),
  });
  expect(news(requests[1])).toMatch(/Unproven.*EROFS.*outside the sandbox/);
  expect([verdictsIn(world.records()), world.exists(outside)]).toEqual([['incomplete', 'pass', 'pass'], true]);
});
