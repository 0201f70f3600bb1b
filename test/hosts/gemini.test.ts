import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { geminiHook } from '../../src/hosts/gemini/hook.js';
import { gemini } from '../../src/hosts/gemini/index.js';
import { toAction } from '../../src/hosts/gemini/tools.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { callHook, capture, settingsOf } from '../support/captures.js';
import { stopClock } from '../support/clock.js';
import { git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

const SETTINGS = '.gemini/settings.json';

beforeEach(() => {
  vi.stubEnv('GEMINI_CLI_HOME', makeFolder('home'));
  vi.stubEnv('GEMINI_CLI_SYSTEM_SETTINGS_PATH', path.join(makeFolder('system'), 'settings.json'));
});

function makeSession() {
  const root = makeRepository({ 'notes.txt': 'alpha\n' });
  const id = randomUUID();
  const payload = (name: string, changes = {}) => ({
    ...JSON.parse(capture('gemini', `${name}.json`, root)),
    session_id: id,
    ...changes,
  });
  return {
    root,
    send: (name: string, changes = {}) => callHook('gemini', payload(name, changes)),
    eventOf: async (name: string, changes = {}) =>
      (await geminiHook.read(payload(name, changes), { env: {}, command: 'countersign', deadline: 0 }))?.event,
    records: () => readRecords(findProject(root), `gemini-${id}`),
  };
}

describe('the hook', () => {
  test('is silent through an ordinary session, and records it', async () => {
    const { send, records } = makeSession();
    const tools = ['shell', 'write', 'read', 'edit'].flatMap((tool) => [`BeforeTool.${tool}`, `AfterTool.${tool}`]);
    for (const name of ['SessionStart', 'BeforeAgent', ...tools, 'Notification.shell', 'SessionEnd', 'SessionEnd'])
      expect([name, await send(name)]).toEqual([name, { exitCode: 0, lines: [] }]);
    expect(
      records()
        .map(({ type }) => type)
        .join(' '),
    ).toBe(`start prompt ${'call result '.repeat(4)}end`);
  });

  test('still records an end that was read once and handed back', async () => {
    const { send, eventOf, records } = makeSession();
    await eventOf('SessionEnd');
    await send('SessionEnd');
    expect(records().map(({ type }) => type)).toEqual(['start', 'end']);
  });

  test('refuses with a request id, and never with the ask that would hang', async () => {
    const { root, send } = makeSession();
    writeFiles(root, { 'notes.txt': 'Not committed.\n' });
    const { lines } = await send('BeforeTool.shell', { tool_input: { command: 'git reset --hard' } });
    const reason = expect.stringMatching(/notes\.txt.*approve \w+/s);
    expect(lines).toEqual([{ decision: 'deny', reason, systemMessage: reason }]);
  });

  test.each([
    ['AfterTool.shell', false],
    ['AfterTool.shell-exit3', true],
    ['AfterTool.read-error', true],
  ])('reads from %s whether the call failed', async (name, failed) => {
    expect(await makeSession().eventOf(name)).toMatchObject({ failed });
  });

  test('takes neither its own feedback for a typed prompt, nor a mention of it for feedback', async () => {
    const { eventOf } = makeSession();
    const feedback = 'Countersign checked your last message (attempt 1 of 3).';
    const prompts = [feedback, `Another hook's reason.\n${feedback}`, `Why "${feedback}"?`];
    const events = await Promise.all(prompts.map((prompt) => eventOf('BeforeAgent', { prompt })));
    expect(events).toMatchObject([{ typed: false }, { typed: false }, { typed: true }]);
  });

  test("tells another hook's stop feedback from a prompt by the host's prompt history", async () => {
    const { eventOf } = makeSession();
    const folder = makeFolder('tmp');
    const log = { transcript_path: path.join(folder, 'chats/session.jsonl') };
    const isTyped = async () => (await eventOf('BeforeAgent', { ...log, prompt: 'Go on.' })).typed;
    const stopAt = (seconds: number) =>
      eventOf('AfterAgent', { ...log, timestamp: new Date(seconds * 1000).toISOString() });
    const submitAt = (seconds: number) => {
      writeFiles(folder, { 'logs.json': '[]' });
      fs.utimesSync(path.join(folder, 'logs.json'), seconds, seconds);
    };
    await eventOf('SessionStart', log);
    expect(await isTyped(), 'the first').toBe(true);
    await stopAt(10);
    expect(await isTyped(), 'headless, after a stop').toBe(false);
    submitAt(20);
    expect(await isTyped(), 'submitted after the stop').toBe(true);
    await stopAt(30);
    expect(await isTyped(), 'with nothing submitted since').toBe(false);
    await eventOf('SessionStart', { ...log, source: 'resume' });
    expect(await isTyped(), 'the first of a resume').toBe(true);
  });

  test("under ACP, takes a prompt for typed once another stop hook's time is up", async () => {
    const { root, send, eventOf } = makeSession();
    const hooks = { AfterAgent: [{ hooks: [{ type: 'command', command: 'loop', timeout: 10_000 }] }] };
    writeFiles(root, { [SETTINGS]: JSON.stringify({ hooks }) });
    const isTyped = async () => (await eventOf('BeforeAgent', { prompt: 'Go on.' })).typed;
    expect(await isTyped(), 'the first').toBe(true);
    const setClock = stopClock();
    await send('AfterAgent', { prompt_response: 'Stopping here.' });
    const isTypedAfter = (seconds: number) => (setClock(seconds), isTyped());
    expect([await isTypedAfter(12), await isTypedAfter(13)]).toEqual([false, true]);
  });

  test('checks only the last message, or all of them where the log does not hold it', async () => {
    const { root, eventOf } = makeSession();
    const log = path.join(root, 'log.jsonl');
    const stop = { transcript_path: log, prompt_response: 'Done. All tests pass.\nThey fail.\nSorry.' };
    expect(await eventOf('AfterAgent.retry', stop)).toMatchObject({ message: stop.prompt_response });
    fs.writeFileSync(log, capture('gemini', 'session.jsonl'));
    expect(await eventOf('AfterAgent.retry', stop)).toMatchObject({ message: stop.prompt_response });
    fs.appendFileSync(log, `${JSON.stringify({ id: 'x', type: 'gemini', content: 'They fail.\nSorry.' })}\n`);
    expect(await eventOf('AfterAgent.retry', stop)).toMatchObject({ message: 'They fail.\nSorry.' });
  });

  test('blocks a tool on a payload that is cut off anywhere, and never a stop', async () => {
    const { root, send } = makeSession();
    const whole = capture('gemini', 'BeforeTool.shell.json', root).trim();
    const blocks = fc.asyncProperty(fc.nat(whole.length - 1), async (length) => {
      // The host runs the tool after an exit 2 that says nothing.
      expect(await callHook('gemini', whole.slice(0, length))).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining('Countersign'),
      });
    });
    await fc.assert(blocks, { seed: 1, numRuns: 40 });
    expect(await send('AfterAgent', { prompt_response: 5 })).toMatchObject({
      exitCode: 0,
      lines: [{ systemMessage: expect.stringContaining('prompt_response') }],
    });
  });
});

test.each([
  ['read_file', { file_path: '@.env' }, [{ path: '@.env' }, { kind: 'read', path: '.env' }]],
  ['write_file', { file_path: '.e\0nv', content: 'x' }, [{ kind: 'write', path: '.env', content: 'x' }]],
  ['read_many_files', { include: ['a', 'b'] }, [{ path: 'a' }, { path: 'b' }]],
  ['grep_search', { pattern: 'KEY', include_pattern: '.env' }, [{ kind: 'search', path: '.', glob: '.env' }]],
  ['grep_search', { pattern: 'KEY', names_only: true }, []],
  [
    'web_fetch',
    { prompt: 'Compare https://a.example/x and http://b.example' },
    [{ url: 'https://a.example/x' }, { url: 'http://b.example' }],
  ],
  ['mcp_db_run_query', { sql: 'x' }, [{ kind: 'mcp', server: 'db', tool: 'run_query' }]],
  ['constructor', {}, []],
])('%s %j is reduced to what it does', (name, input, operations) => {
  expect(toAction(name, input, '/p').operations).toMatchObject(operations);
});

test('a command runs in its dir_path, and fields that the host changes by itself are no part of a call', () => {
  expect(toAction('run_shell_command', { command: 'ls', dir_path: 'src' }, '/p').cwd).toBe('/p/src');
  expect(toAction('grep_search', { pattern: 'x', context: 50, wait_for_previous: true }, '/p').input).toEqual({
    pattern: 'x',
  });
});

describe('the settings', () => {
  test("keep the user's comments, hooks and line ends, through two installs and an uninstall", () => {
    const root = makeRepository();
    const theirs = { hooks: { BeforeTool: [{ hooks: [{ type: 'command', command: 'my-hook' }] }] } };
    const text = `\ufeff// Mine\n${JSON.stringify(theirs, null, 2)}\n`.replaceAll('\n', '\r\n');
    writeFiles(root, { [SETTINGS]: text });
    const { install, uninstall, inspect } = settingsOf(gemini, root);
    install();
    expect([install(), inspect().faults, git(root, 'status', '--porcelain')]).toEqual([0, [], '']);
    uninstall();
    expect(read(root, SETTINGS)).toBe(text);
  });

  test('are refused when git tracks them or they are broken', () => {
    expect(settingsOf(gemini, makeRepository({ [SETTINGS]: '{}' })).install).toThrow(/Git tracks.*--user/);
    const root = makeRepository();
    writeFiles(root, { [SETTINGS]: '{ "hooks": ' });
    expect(settingsOf(gemini, root).install).toThrow(/not valid JSON/);
  });

  test('count in milliseconds, and without the launcher block only a tool', () => {
    const root = makeRepository();
    settingsOf(gemini, root).install();
    for (const [event, [{ hooks }]] of Object.entries<never>(JSON.parse(read(root, SETTINGS)).hooks)) {
      const { command, timeout } = hooks[0];
      expect([event, spawnSync('bash', ['-c', command]).status]).toEqual([event, event === 'BeforeTool' ? 2 : 1]);
      expect(timeout).toBeGreaterThanOrEqual(5000);
    }
  });

  test.each([
    ['no trust', () => ({}), {}, /until you trust/],
    ['trust', (root) => ({ [root]: 'TRUST_FOLDER' }), {}],
    ["trust in a sibling's parent", (root) => ({ [`${root}-other`]: 'TRUST_PARENT' }), {}],
    [
      'a nearer distrust',
      (root) => ({ [path.dirname(root)]: 'TRUST_FOLDER', [root]: 'DO_NOT_TRUST' }),
      {},
      /until you trust/,
    ],
    ['a project that waives trust', () => ({}), { security: { folderTrust: { enabled: false } } }, /until you trust/],
    [
      'hooks switched off',
      (root) => ({ [root]: 'TRUST_FOLDER' }),
      { hooksConfig: { enabled: false } },
      /hooksConfig.enabled/,
    ],
    [
      'this hook disabled',
      (root) => ({ [root]: 'TRUST_FOLDER' }),
      { hooksConfig: { disabled: ['countersign'] } },
      /disabled/,
    ],
  ])("show whether the user's hooks run with %s", (_, trust, settings, obstacle?: RegExp) => {
    const root = makeRepository({ [SETTINGS]: JSON.stringify(settings) });
    writeFiles(gemini.configFolder(), { 'trustedFolders.json': JSON.stringify(trust(root)) });
    const { install, inspect } = settingsOf(gemini, root);
    install('user');
    expect(inspect().obstacles).toEqual(obstacle ? [expect.stringMatching(obstacle)] : []);
  });
});

test.each([
  ['as written', (text: string) => text, []],
  ['with a byte-order mark, CRLF and blank lines', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n\r\n')}`, []],
  ['with a damaged line and one being written', (text: string) => `{"id\n${text}{"id`, [1]],
])('a log %s gives each call once, with its real outcome', (_, save, damagedLines) => {
  writeFiles(gemini.configFolder(), {
    'tmp/project/.project_root': '/home/dev/project',
    'tmp/project/chats/session-1.jsonl': save(capture('gemini', 'session.jsonl')),
  });
  const [transcript, ...others] = gemini.transcripts!.find().map((file) => gemini.transcripts!.read(file));
  expect([transcript, others]).toMatchObject([{ id: '4c42ad33-b891-4892-a581-70da07da8548', damagedLines }, []]);
  const told = transcript.entries.map((entry) =>
    entry.type === 'call' ? (entry.outcome?.ran ? (entry.outcome.failed ? 'failed' : 'ran') : 'stopped') : entry.type,
  );
  expect(told.join(' ')).toBe('prompt ran failed ran ran ran stopped stopped message prompt message');
  expect(transcript.entries[1]).toMatchObject({
    action: { cwd: '/home/dev/project', input: { command: 'echo hello' } },
  });
});
