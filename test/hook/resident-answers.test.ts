import { spawn } from 'node:child_process';
import fc from 'fast-check';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { actionDigest, shellAction } from '../../src/core/action.js';
import { receive } from '../../src/hook/respond.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { makeAgent } from '../support/agent.js';
import { callHook } from '../support/captures.js';
import { countersign, makeFolder, makeRepository, writeFiles } from '../support/world.js';
import { callInstalled, editClient, install, makeClientPatient, startResident } from './installed.js';

const root = makeRepository({ 'app.js': 'one\n', '.gitignore': '.env\n' }, 'naïve "shop"');
writeFiles(root, { 'app.js': 'edited\n', '.env': `DB_PASSWORD=${'hunter'}2hunter2\n` });
const agent = makeAgent(root);
const bash = (command: string, event = 'PreToolUse', more = {}) =>
  agent.payload(event, { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call', ...more });

test('the same events get the same replies and leave the same ledger, with and without the resident', async () => {
  const events = [
    agent.payload('SessionStart'),
    ...['ls', 'cat .env', 'git reset --hard', 'countersign approve', 'if ('].map((command) => bash(command)),
    bash('npm test', 'PreToolUse', { tool_use_id: 'a' }),
    bash('npm test', 'PostToolUse', { tool_use_id: 'a' }),
    bash('ls src', 'PreToolUse', { tool_use_id: 'b' }),
    bash('rm -rf src', 'PostToolUse', { tool_use_id: 'b' }),
    agent.payload('PreToolUse', { tool_name: 'mcp__db__query', tool_input: { sql: 'DROP TABLE users' } }),
    `\ufeff${bash('ls')}\r\n\r\n`,
    bash('ls').slice(0, -5),
    '',
    agent.payload('Stop', { last_assistant_message: 'Shall I go on?' }),
    agent.payload('SessionEnd'),
  ];
  const replay = async (hasResident: boolean) => {
    const state = install();
    // The state folder's path shows in replies.
    const settle = (value: unknown) =>
      JSON.stringify(value)
        .replaceAll(state.slice(-6), '')
        .replace(/(undo(?: |":"))[\w-]+/g, '$1');
    if (hasResident) {
      makeClientPatient();
      await startResident();
    }
    const outputs = [];
    for (const input of events)
      outputs.push(await callInstalled(input, { cwd: root, ...(!hasResident && noResident) }));
    const records = readRecords(findProject(root), agent.key).map(
      ({ at: _at, hash: _hash, prev: _prev, ...rest }) => rest,
    );
    expect(countersign(root, ['log', 'verify']).status).toBe(0);
    return {
      cold: outputs.flatMap(({ cold }, index) => (cold ? index : [])),
      replies: outputs.map(({ cold: _cold, ...output }) => settle(output)),
      records: records.map(settle),
    };
  };
  const config = makeFolder('config');
  writeFiles(config, { 'countersign/countersign.toml': 'hook.resident = false\n' });
  const noResident = { env: { XDG_CONFIG_HOME: config } };
  const [without, withResident] = [await replay(false), await replay(true)];

  expect(without.cold).toHaveLength(events.length);
  expect(withResident.cold).toEqual([0, events.length - 1]);
  expect(withResident.replies).toEqual(without.replies);
  expect(without.replies.join()).toMatch(/secrets\.print.*"ask.*"deny.*It ran as.*not valid JSON.*input is empty/s);
  // The first record holds the digest of the policy, which differs by that one setting.
  expect(withResident.records.slice(1)).toEqual(without.records.slice(1));
  expect(without.records.length).toBeGreaterThan(12);
});

describe('one resident, many callers', () => {
  beforeAll(async () => {
    install();
    makeClientPatient();
    await startResident();
    await agent.send('SessionStart');
  });

  test("a payload that names no event blocks only through a tool's entry", async () => {
    expect(await callInstalled('{')).toMatchObject({ status: 2, cold: false });
    expect(await callInstalled('{', { blocks: false })).toMatchObject({ status: 1, cold: false });
  });

  async function decide(command: string, env = {}) {
    const { stdout, cold } = await callInstalled(bash(command), { env });
    expect(cold).toBe(false);
    return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : 'silence';
  }

  test("each call is judged with its caller's home and variables, and none stays for the next", async () => {
    const [full, empty] = [makeFolder('a home'), makeFolder('a home')];
    writeFiles(full, { 'notes/plan.txt': 'mine\n' });
    expect(await decide('rm -r ~/notes', { HOME: full })).toBe('ask');
    expect(await decide('rm -r ~/notes', { HOME: empty })).toBe('silence');
    expect(await decide('env | grep ACME', { ACME_API_KEY: 'value', _x: 'two\nlines' })).toBe('ask');
    expect(await decide('env | grep ACME')).toBe('silence');
  });

  test('a client sends its variables itself where they cannot be read from /proc', async () => {
    const restore = editClient((script) => script.replace('[[ /proc/$$ -ef /proc/self ]]', 'false'));
    onTestFinished(restore);
    expect(await decide('env | grep ACME', { ACME_API_KEY: 'value', _x: 'two\nlines' })).toBe('ask');
    expect(await decide('env | grep ACME')).toBe('silence');
  });

  test("the call is recorded in its caller's project", async () => {
    const other = makeRepository();
    await decide('ls', { CLAUDE_PROJECT_DIR: other });
    expect(readRecords(findProject(other), agent.key).map(({ type }) => type)).toEqual(['start', 'call']);
  });

  test("a relative path in the payload starts from its caller's directory", async () => {
    const input = bash('git reset --hard', 'PreToolUse', { cwd: '.' });
    expect(await callInstalled(input, { cwd: root })).toMatchObject({
      cold: false,
      stdout: expect.stringContaining('"ask"'),
    });
    expect(await callInstalled(input, { cwd: makeRepository() })).toMatchObject({ cold: false, stdout: '' });
  });

  test("a process is the agent's if it descends from its caller's host", async () => {
    // The listing counts in seconds.
    await new Promise((resolve) => setTimeout(resolve, 2000));
    const server = spawn('sleep', ['60']);
    onTestFinished(() => void server.kill());
    expect(await decide(`kill ${server.pid}`)).toBe('silence');
    expect(await decide(`kill ${process.pid}`)).toBe('ask');
  });

  test('any text arrives as it was sent, in any locale and at any size', async () => {
    const arrives = async (text: string, LC_ALL: string) => {
      const command = `: <<'END'\n${text}\nEND`;
      const { cold, stderr } = await callInstalled(bash(command), { env: { LC_ALL } });
      expect(stderr).toBe('');
      expect(agent.records().at(-1)).toMatchObject({ digest: actionDigest(shellAction(command, root)) });
      return cold;
    };
    const texts = fc.string({
      unit: fc.oneof(fc.constantFrom('\\', '%s', '$x', '\x7f', '\x01', '\0', ' '), fc.string({ unit: 'grapheme' })),
    });
    await fc.assert(
      fc.asyncProperty(
        texts,
        fc.constantFrom('C', 'C.UTF-8', 'xx_XX.UTF-8'),
        async (text, locale) => !(await arrives(text, locale)),
      ),
      { seed: 1, numRuns: 25 },
    );
    await arrives('é\x7f\\'.repeat(5000), 'C.UTF-8');
    expect(await arrives('é\x7f\\'.repeat(200_000), 'C.UTF-8')).toBe(true);
  });

  test('a payload past the limit is refused', async () => {
    expect(await callInstalled(bash('x'.repeat(17 * 2 ** 20)))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('over the limit'),
    });
  });

  test("it leaves whatever may run the project's programs to the cold path", async () => {
    const relayed = { session_id: 's', cwd: root, hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_use_id: 'c' };
    const codex = (tool_response: string) =>
      callInstalled(JSON.stringify({ ...relayed, tool_input: { command: 'ls' }, tool_response }), { host: 'codex' });
    expect((await codex('app.js')).cold).toBe(false);
    expect((await codex('[countersign-relay c] e30')).cold).toBe(true);
    const stop = agent.payload('Stop', { last_assistant_message: 'All tests pass.' });
    expect((await callInstalled(stop, { blocks: false })).cold).toBe(true);
  });

  test("a stop that is handed back still has Cursor's last message", async () => {
    const common = { conversation_id: 'c', generation_id: 'g', workspace_roots: [root], cursor_version: '3' };
    await callHook('cursor', { ...common, hook_event_name: 'afterAgentResponse', text: 'All tests pass.' });
    const stop = Buffer.from(JSON.stringify({ ...common, hook_event_name: 'stop', status: 'completed' }));
    await receive('cursor', stop);
    expect((await receive('cursor', stop)).event).toMatchObject({ message: 'All tests pass.' });
  });
});
