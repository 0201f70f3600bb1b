import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { observe } from '../../src/conformance/observations.js';
import { survey } from '../../src/conformance/survey.js';
import { HOSTS, hostById } from '../../src/hosts/registry.js';
import { findProject } from '../../src/platform/project.js';
import { makeAgent } from '../support/agent.js';
import { useBasicPath } from '../support/path.js';
import { sarifFaults } from '../support/sarif.js';
import { addWorkTree, CHECKOUT, countersign, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

const LOCAL = '.claude/settings.local.json';
const hostFolder = makeFolder('stand-in');
useBasicPath(hostFolder);

/** A stand-in for the host, which tells its version and does nothing else. Like a shim, it never changes itself. */
fs.writeFileSync(
  path.join(hostFolder, 'claude'),
  `#!/bin/sh\ntouch '${hostFolder}/started'\ncat '${hostFolder}/version'\n`,
  {
    mode: 0o755,
  },
);
const setVersion = (version: string) => writeFiles(hostFolder, { version: `${version} (Claude Code)\n` });

function installed() {
  setVersion('1.0.0');
  const root = makeRepository();
  countersign(root, ['init', '--activate']);
  return root;
}

function report(root: string, ...args: string[]) {
  const { status, stdout } = countersign(root, ['conformance', '--json', '--host', 'claude-code', ...args]);
  const { overall, hosts } = JSON.parse(stdout);
  const statuses = Object.entries(hosts[0].capabilities).map(([name, outcome]) => [name, outcome.status]);
  return { exit: status, overall, host: hosts[0], ...Object.fromEntries(statuses) };
}

function editHooks(root: string, edit: (settings) => void) {
  const settings = JSON.parse(read(root, LOCAL));
  edit(settings);
  writeFiles(root, { [LOCAL]: JSON.stringify(settings) });
}

test('with nothing configured it lists every host, and does not pass', () => {
  const { status, stdout } = countersign(makeRepository(), ['conformance', '--json']);
  const { overall, hosts } = JSON.parse(stdout);
  expect([status, overall, hosts.map(({ id }) => id)]).toEqual([3, 'not-configured', HOSTS.map(({ id }) => id)]);
});

test('a plugin is seen once a session has loaded it, and until one has not', () => {
  setVersion('1.0.0');
  const root = makeRepository();
  const start = (env: object) => {
    const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd: root });
    expect(countersign(root, ['hook', 'claude-code'], { input, env }).status).toBe(0);
  };
  start({ CLAUDE_PLUGIN_ROOT: CHECKOUT, CLAUDE_PROJECT_DIR: root });
  expect(report(root)).toMatchObject({
    exit: 0,
    skill_distribution: 'proven',
    lifecycle_adapter: 'proven',
    activation: 'proven',
    deny_holds: 'unverified',
  });
  expect(countersign(root, ['doctor'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Only sessions that load'),
  });
  expect(countersign(root, ['uninstall']).stdout).not.toContain('still in');
  writeFiles(root, { '.claude/settings.json': '{"disableAllHooks":true}' });
  expect(report(root).activation).toBe('failed');
  start({});
  expect(report(root).overall).toBe('not-configured');
});

test('files prove only the static capabilities', () => {
  const { exit, overall, host, skill_distribution, lifecycle_adapter, ...rest } = report(installed());
  expect([exit, overall, host.version]).toEqual([0, 'unverified', '1.0.0']);
  expect([skill_distribution, lifecycle_adapter, ...new Set(Object.values(rest))]).toEqual([
    'proven',
    'proven',
    'unverified',
  ]);
});

test.each([
  ['version', () => setVersion('1.0.1')],
  ['configuration', (root: string) => editHooks(root, ({ hooks }) => hooks.Stop.push({ hooks: [] }))],
])('what was observed lapses when the %s changes', async (what, change) => {
  const root = installed();
  await makeAgent(root).bash('ls');
  const result = { probe: 'deny_holds', mode: 'default', status: 'proven', evidence: 'Seen.' };
  observe(await survey(hostById('claude-code'), findProject(root)), [result]);
  editHooks(root, (settings) => (settings.permissions = { allow: ['Bash(ls:*)'] }));
  expect(report(root)).toMatchObject({ activation: 'proven', runtime_invocation: 'proven', deny_holds: 'proven' });

  change(root);
  const after = report(root);
  expect(after).toMatchObject({ activation: 'unverified', runtime_invocation: 'unverified', deny_holds: 'unverified' });
  expect(after.host.capabilities.deny_holds.evidence).toContain(`${what} has changed`);
  await makeAgent(root).bash('ls');
  expect(report(root)).toMatchObject({ activation: 'proven', deny_holds: 'unverified' });
});

test.each([
  ['activation', 'hooks that are switched off', (settings) => (settings.disableAllHooks = true)],
  ['activation', 'a setting that voids the file', (settings) => (settings.cleanupPeriodDays = 'x')],
  ['lifecycle_adapter', 'a missing entry', ({ hooks }) => delete hooks.PreToolUse],
])('%s fails on %s, in JSON, SARIF and doctor', (capability, _, edit) => {
  const root = installed();
  editHooks(root, edit);
  expect(report(root, '--sarif', 'out.sarif')).toMatchObject({ exit: 1, overall: 'failed', [capability]: 'failed' });
  const sarif = JSON.parse(read(root, 'out.sarif'));
  expect([sarifFaults(sarif), sarif.runs[0].results.map(({ ruleId }) => ruleId)]).toEqual([[], [capability]]);
  expect(countersign(root, ['doctor']).status).toBe(1);
});

test('a launcher that has been edited is a fault, until init repairs it', () => {
  const root = installed();
  const state = process.env.COUNTERSIGN_HOME!;
  writeFiles(state, { 'bin/countersign': read(state, 'bin/countersign').replace('\n', '\nexit 0\n') });
  expect(report(root).lifecycle_adapter).toBe('failed');
  countersign(root, ['init', '--activate']);
  expect(report(root).lifecycle_adapter).toBe('proven');
});

test('a host that does nothing proves nothing', () => {
  expect(report(installed(), '--live')).toMatchObject({
    exit: 3,
    host_discovery: 'unverified',
    runtime_invocation: 'unverified',
    deny_holds: 'unverified',
    crash_blocks: 'unverified',
    claim_sent_back: 'unverified',
    denial_respected: 'unverified',
  });
});

test('--coverage starts nothing, and doctor names the version', () => {
  const root = installed();
  fs.rmSync(path.join(hostFolder, 'started'), { force: true });
  const { hosts } = JSON.parse(countersign(root, ['conformance', '--coverage', '--json']).stdout);
  expect(hosts[0].capabilities).toMatchObject({
    deny_holds: ['default', 'bypass', 'stream-json'],
    no_replay: ['stream-json'],
  });
  expect(fs.existsSync(path.join(hostFolder, 'started'))).toBe(false);
  expect(countersign(root, ['doctor']).stdout).toContain('Version 1.0.0');
});

test.each([
  [['--host', 'nope'], 'no host "nope"'],
  [['--supervised'], 'needs a terminal'],
  [['--coverage', '--live'], 'cannot be used with'],
])('%j is refused', (args, cause) => {
  expect(countersign(makeRepository(), ['conformance', ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test("doctor counts the main checkout's hooks in a linked worktree", () => {
  const root = installed();
  const linked = addWorkTree(root);
  expect(countersign(linked, ['doctor'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Hooks are installed in ${path.join(root, LOCAL)}`),
  });
  expect(countersign(linked, ['doctor']).stdout).not.toContain('skill is missing');
  writeFiles(linked, { '.claude/skills/other/SKILL.md': '# Other\n' });
  expect(countersign(linked, ['doctor']).stdout).toContain('skill is missing');
  expect(countersign(linked, ['uninstall', '--activate']).stdout).toContain('or in the main checkout');
  editHooks(root, ({ hooks }) => delete hooks.PreToolUse);
  expect(countersign(linked, ['doctor']).stdout).toMatch(/out of date.*in the main checkout/);
  countersign(root, ['uninstall', '--activate']);
  expect(countersign(linked, ['doctor']).stdout).toContain('No hooks are installed');
});

test('doctor warns of a host that has hooks but is not on the PATH', () => {
  const root = installed();
  const PATH = process.env
    .PATH!.split(path.delimiter)
    .filter((folder) => folder !== hostFolder)
    .join(path.delimiter);
  expect(countersign(root, ['doctor'], { env: { PATH } }).stdout).toMatch(/^warning .*`claude` is not on the PATH/m);
});
