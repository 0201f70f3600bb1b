import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { toAction } from '../../src/hosts/opencode/hook.js';
import { openCode } from '../../src/hosts/opencode/index.js';
import { listSessions, readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { stopClock } from '../support/clock.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersign, git, makeRepository, read, writeFiles } from '../support/world.js';

useBasicPath();
const DATA = path.join(CHECKOUT, 'test/data/opencode');
const PLUGIN = '.opencode/plugins/countersign.js';
const capture = (name) => JSON.parse(read(DATA, `${name}.json`));
const { sessionID } = capture('chat.message').input;

/** Plays OpenCode's side of the installed plugin, which runs the real launcher. */
async function setUp() {
  const root = makeRepository(SAMPLE_PROJECT, 'my project');
  writeFiles(root, { 'NOTES.md': PERSONS_NOTES });
  countersign(root, ['init', '--host', 'opencode', '--activate']);
  const client = {
    session: { get: async () => ({ data: {} }), promptAsync: vi.fn() },
    tui: { showToast: vi.fn(async () => ({})) },
  };
  const { CountersignPlugin } = await import(
    `data:text/javascript;base64,${fs.readFileSync(path.join(root, PLUGIN), 'base64')}`
  );
  const hooks = await CountersignPlugin({ client, directory: root });
  const play = (name, hook = name) => {
    const { input, output } = JSON.parse(read(DATA, `${name}.json`).replaceAll('/home/dev/project', root));
    return hooks[hook](input, output);
  };
  const emit = (type, properties = {}) => hooks.event({ event: { type, properties: { sessionID, ...properties } } });
  const say = async (info) => {
    await emit('message.updated', { info: { id: 'message', role: 'assistant', summary: info.summary } });
    await play('experimental.text.complete');
    await emit('message.updated', { info: { id: 'message', role: 'assistant', ...info } });
  };
  await play('chat.message');
  const project = findProject(root);
  return { root, client, hooks, play, emit, say, records: () => readRecords(project, listSessions(project)[0]) };
}

test('captured calls pass, and their results match them', async () => {
  const { root, hooks, play, records } = await setUp();
  for (const tool of ['bash', 'write', 'read', 'edit']) {
    await play(`tool.execute.before.${tool}`, 'tool.execute.before');
    await play(`tool.execute.after.${tool}`, 'tool.execute.after');
  }
  await hooks.event({ event: capture('event.message.part.updated.denied') });
  await hooks.dispose();
  expect(
    records()
      .map(({ type }) => type)
      .join(' '),
  ).toBe(`start prompt ${'call result '.repeat(4)}end`);
  expect(records().filter(({ changed, failed }) => changed || failed)).toEqual([]);
  expect(countersign(root, ['audit']).status).toBe(0);
});

test('a command that another plugin changed is reported to the agent and the person', async () => {
  const { client, hooks, play, records } = await setUp();
  await play('tool.execute.before.bash', 'tool.execute.before');
  const { input, output } = capture('tool.execute.after.bash-exit3');
  await hooks['tool.execute.after']({ ...input, callID: 'call_1' }, output);
  expect(output.output).toMatch(/^failing.*what ran is not what was checked/s);
  expect([client.tui.showToast.mock.calls.length, records().at(-1).failed]).toEqual([1, true]);
});

test('only a finished turn is a stop: not a summary, a rejected call or an interrupt', async () => {
  const { root, client, emit, say, play } = await setUp();
  writeFiles(root, { 'cart.js': BROKEN_CART });
  for (const info of [{ finish: 'stop', summary: true }, { finish: 'tool-calls' }]) {
    await say(info);
    await emit('session.idle');
  }
  await say({ finish: 'stop' });
  await emit('session.error', { error: { name: 'MessageAbortedError' } });
  await emit('session.idle');
  expect(client.session.promptAsync).not.toHaveBeenCalled();
  await play('chat.message');
  await say({ finish: 'stop' });
  await Promise.all([emit('session.idle'), emit('session.idle')]);
  expect(client.session.promptAsync.mock.calls).toMatchObject([
    [{ body: { agent: 'build', parts: [{ text: expect.stringContaining('adds up the prices') }] } }],
  ]);
});

test("a prompt that follows a finished turn at once is another plugin's", async () => {
  const { emit, say, play, records } = await setUp();
  for (const seconds of [2, 3]) {
    const setClock = stopClock();
    await say({ finish: 'stop' });
    await emit('session.idle');
    setClock(seconds);
    await play('chat.message');
  }
  expect(records().flatMap(({ typed }) => typed ?? [])).toEqual([true, false, true]);
});

test.each(['exit 1', 'exit 0', 'echo nonsense'])(
  'a launcher that only does `%s` blocks a tool, and no prompt',
  async (line) => {
    const { play } = await setUp();
    writeFiles(process.env.COUNTERSIGN_HOME!, { 'bin/countersign': `#!/bin/sh\n${line}\n` });
    await expect(play('tool.execute.before.bash', 'tool.execute.before')).rejects.toThrow('countersign init');
    await expect(play('chat.message')).resolves.toBeUndefined();
  },
);

test.each([
  ['apply_patch', capture('tool.execute.before.apply_patch').output.args, { kind: 'write', path: 'm_patch' }],
  ['grep', { pattern: 'key', include: '*.env' }, { kind: 'search', path: '.', glob: '*.env' }],
  ['my_git_git_reset', {}, { kind: 'mcp', server: 'my_git', tool: 'git_reset' }],
  ['db_drop_table', {}, { kind: 'mcp', server: 'db', tool: 'drop_table' }],
])('%s is reduced to what it does', (tool, input, operation) => {
  expect(toAction(tool, input, '/', ['my', 'my.git']).operations).toMatchObject([operation]);
});

test('a damaged plugin is a fault that init repairs, and a file of that name is never replaced', async () => {
  const { root } = await setUp();
  const project = findProject(root);
  expect([openCode.install(project, 'project'), git(root, 'status', '--porcelain')]).toEqual([[], ' M NOTES.md']);
  writeFiles(root, { [PLUGIN]: read(root, PLUGIN).slice(0, 500) });
  expect(openCode.inspect(project).faults).toEqual([expect.stringContaining('countersign init')]);
  countersign(root, ['init', '--host', 'opencode', '--activate']);
  vi.stubEnv('OPENCODE_PURE', '1');
  expect(openCode.inspect(project)).toMatchObject({
    faults: [],
    obstacles: [expect.stringContaining('OPENCODE_PURE')],
  });
  writeFiles(root, { [PLUGIN]: 'export const Mine = async () => ({});\n' });
  expect(() => openCode.install(project, 'project')).toThrow('did not write it');
  expect(openCode.uninstall(project, 'project')).toEqual([]);
});

test('an exported session is read, and the database is refused unread', () => {
  const file = path.join(DATA, 'session-export.json');
  const { entries } = openCode.transcripts!.read(file);
  const calls = entries.filter(({ type }) => type === 'call');
  expect(calls.map(({ outcome }) => (outcome.ran ? (outcome.failed ? 'failed' : 'ran') : 'no')).join(' ')).toBe(
    'ran failed ran ran ran no no',
  );
  expect(entries.at(-1)).toMatchObject({ type: 'message', text: 'Done. All tests pass.' });
  expect(countersign(DATA, ['audit', '--host', 'opencode', file]).status).toBe(0);
  // There is no such file, so an attempt to read it would give another error.
  expect(() => openCode.transcripts!.read('opencode.db')).toThrow('opencode export');
});
