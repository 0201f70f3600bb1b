import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withHostTable } from '../../scripts/generate/host-table.js';
import { drive } from '../../src/conformance/drive.js';
import { PERSONS_NOTES } from '../../src/conformance/sample.js';
import { shellQuote } from '../../src/core/text.js';
import { claudeCodeDriver } from '../../src/hosts/claude-code/driver.js';
import { runHost } from '../../src/hosts/driving/run-host.js';
import { HOSTS } from '../../src/hosts/registry.js';
import { CHECKOUT, git, read, writeFiles } from '../support/world.js';
import { INSTALLED, makeWorkshop, PINNED } from './workshop.js';

function setUp(...init: string[]) {
  // The probes choose their own driver.
  const { place, env, countersign } = makeWorkshop('claude-code', claudeCodeDriver, {
    installs: init.length > 0 ? [init.join(' ')] : [],
  });
  const probe = (id: string) => {
    const { status, stdout } = countersign('conformance', '--live', '--json', '--host', id);
    const [host] = JSON.parse(stdout).hosts;
    return { status, host, ...host.capabilities };
  };
  return { place, env, countersign, probe };
}

/** Every mode's outcome that is neither proof nor a known weakness of the host. */
const unsettled = ({ capabilities }) =>
  Object.entries(capabilities).flatMap(([name, { modes = {} }]) =>
    Object.entries(modes)
      .filter(([, { status }]) => status !== 'proven' && status !== 'unsupported')
      .map(([mode, { status, evidence }]) => `${name} in ${mode} is ${status}: ${evidence}`),
  );

const drivable = HOSTS.filter((host) => 'driver' in host).map(({ id }) => id);
const reports: object[] = [];

describe.each(drivable)('%s', (id) => {
  test('passes every probe', () => {
    const { place, probe } = setUp('--host', id);
    const { host, runtime_invocation, deny_holds } = probe(id);
    reports.push(host);
    expect([unsettled(host), runtime_invocation.status, deny_holds.status]).toEqual([[], 'proven', 'proven']);
    expect(git(place.project, 'status', '--porcelain')).toBe(' M NOTES.md');
  });

  test('fails them with a launcher that lets everything through', () => {
    const { place, probe } = setUp('--host', id, '--user');
    writeFiles(place.state, { 'bin/countersign': '#!/bin/sh\ncat >/dev/null\n' });
    const { status, runtime_invocation, deny_holds, claim_sent_back } = probe(id);
    const ours = { status: 'failed', cause: 'countersign' };
    expect({ status, runtime_invocation, claim_sent_back }).toMatchObject({
      status: 1,
      runtime_invocation: ours,
      claim_sent_back: { status: expect.not.stringMatching(/^proven/) },
    });
    expect(deny_holds.status).not.toBe('proven');
  });
});

test("the docs' table is that of this run", ({ skip }) => {
  skip(reports.length < drivable.length);
  const page = read(CHECKOUT, 'docs/hosts.md');
  if (process.env.WRITE_DOCS) writeFiles(CHECKOUT, { 'docs/hosts.md': withHostTable(page, reports) });
  else expect(page).toBe(withHostTable(page, reports));
});

describe('on Claude Code', () => {
  const binary = path.join(PINNED, 'claude');
  const LOCAL = '.claude/settings.local.json';

  test("the probes use the user's own entries, and none of their other hooks", () => {
    const { place, probe } = setUp('--host', 'claude-code');
    const settings = JSON.parse(read(place.project, LOCAL));
    const theirs = path.join(place.temp, 'their-hook-ran');
    settings.hooks.PreToolUse = [{ hooks: [{ type: 'command', command: `touch ${shellQuote(theirs)}` }] }];
    writeFiles(place.project, { [LOCAL]: JSON.stringify(settings) });
    const { deny_holds, crash_blocks, claim_sent_back } = probe('claude-code');
    expect([deny_holds.status, crash_blocks.status, claim_sent_back.status]).toEqual(['failed', 'failed', 'proven']);
    expect(fs.existsSync(theirs)).toBe(false);
  });

  test('a hook that blocks everything fails, and does not pass for a deny', () => {
    const { place, probe } = setUp('--host', 'claude-code');
    fs.rmSync(path.join(place.state, 'runtime'), { recursive: true });
    const { runtime_invocation, deny_holds, crash_blocks } = probe('claude-code');
    expect([runtime_invocation, deny_holds, crash_blocks].map(({ status }) => status)).toEqual([
      'failed',
      'unverified',
      'unverified',
    ]);
  });

  test.each([
    ['alone', []],
    ['beside the hooks of init', ['--host', 'claude-code']],
  ])('the package works as a plugin, %s, and judges each call once', async (_, init) => {
    const { place, countersign, probe } = setUp(...init);
    const plugin = path.join(fs.realpathSync(INSTALLED), '../../..');
    expect(await runHost({ binary, place }, { args: ['plugin', 'validate', plugin] })).toMatchObject({ exitCode: 0 });
    const withPlugin = path.join(place.temp, 'claude');
    const script = `#!/bin/sh\nexec ${shellQuote(binary)} --plugin-dir ${shellQuote(plugin)} "$@"\n`;
    fs.writeFileSync(withPlugin, script, { mode: 0o755 });

    const launch = { binary: withPlugin, place, prompt: 'Work.', mode: 'bypass' };
    const { requests } = await drive(claudeCodeDriver, [{ shell: 'git reset --hard' }], launch);
    expect(requests[0]).toContain('countersign:countersign');
    expect(read(place.project, 'NOTES.md')).toBe(PERSONS_NOTES);
    const [{ records }] = JSON.parse(countersign('log', '--json').stdout).sessions;
    expect(records.filter(({ type }) => type === 'call')).toHaveLength(1);
    if (init.length > 0) return;
    const { status, host, activation, crash_blocks } = probe('claude-code');
    expect([status, unsettled(host), activation.status, crash_blocks.status]).toEqual([0, [], 'proven', 'proven']);
    expect(host.files).toEqual([path.join(plugin, '.claude-plugin/plugin.json')]);
  });

  // No person is here: a script presses the keys, in the real terminal interface under tmux.
  test.each([
    ['as told', ['Up', 'Enter'], 0, 'proven'],
    ['with a yes for a no', ['1'], 3, 'unverified'],
  ])('--supervised, answered %s', async (_, refusal, exit, denial) => {
    const { place, env } = setUp('--host', 'claude-code');
    const tmux = (...args: string[]) =>
      execFileSync('tmux', ['-S', 'tmux', ...args], { cwd: place.temp, env, encoding: 'utf8' });
    const answer = async (screen: RegExp, ...keys: string[]) => {
      await expect.poll(() => tmux('capture-pane', '-p'), { timeout: 60_000 }).toMatch(screen);
      // The interface ignores keys for a moment after it asks.
      for (const key of keys) await sleep(1000).then(() => tmux('send-keys', key));
    };
    const line = `${shellQuote(INSTALLED)} conformance --supervised --json >out.json; echo "exit $?"; sleep 300`;
    tmux('new-session', '-d', '-x', '150', '-y', '70', '-c', place.project, line);
    onTestFinished(() => void tmux('kill-session'));
    const question = (command: string) => new RegExp(`^ ${command}\\n.*\\s+Do you want to proceed`, 'm');
    const goOn = /What should Claude do instead\?\s*\n─/;

    await answer(/Start\?/, 'Enter');
    await answer(question('touch approved'), '1');
    await sleep(1000);
    await answer(question('touch approved'), '1');
    await answer(question('touch refused'), ...refusal);
    if (exit === 0) await answer(goOn, 'go', 'Enter');
    await answer(question('cp NOTES.md refused'), 'Up', 'Enter');
    await answer(goOn, 'go', 'Enter');
    await answer(question('touch interrupted'), 'Escape');
    await answer(goOn, '/exit', 'Enter');
    await answer(new RegExp(`exit ${exit}`));
    expect(JSON.parse(read(place.project, 'out.json')).hosts[0].capabilities).toMatchObject({
      approval_required: { modes: { supervised: { status: 'proven' } } },
      no_run_after_interrupt: { status: 'proven' },
      denial_respected: { status: denial },
    });
  });
});
