import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { copilotHook } from '../../src/hosts/copilot/hook.js';
import { copilot } from '../../src/hosts/copilot/index.js';
import { toAction } from '../../src/hosts/copilot/tools.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { callHook, capture, settingsOf } from '../support/captures.js';
import { stopClock } from '../support/clock.js';
import { CHECKOUT, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

const HOOKS = '.github/hooks/countersign.json';
const CAPTURED_ID = /08bbbd40[\w-]+|4230201c[\w-]+|1bfa34b0[\w-]+/g;
const DENIAL = { permissionDecision: 'deny', permissionDecisionReason: expect.stringMatching(/approve \w+/) };

beforeEach(() => {
  vi.stubEnv('COPILOT_HOME', makeFolder('copilot'));
  vi.stubEnv('COPILOT_CLI', '1');
});

function makeSession() {
  const root = makeRepository({ 'work.txt': 'Committed.\n' });
  writeFiles(root, { 'work.txt': 'Not committed.\n' });
  const id = randomUUID();
  const payload = (name: string, changes = {}) => ({
    ...JSON.parse(capture('copilot', `${name}.json`, root).replace(CAPTURED_ID, id)),
    ...changes,
  });
  return {
    root,
    id,
    /** The captures that are named `pascal` go to Claude Code's hook, as the host sends them. */
    send: (name: string, changes = {}) =>
      callHook(name.startsWith('pascal') ? 'claude-code' : 'copilot', payload(name, changes)),
    eventOf: async (name: string, changes = {}) =>
      (await copilotHook.read(payload(name, changes), { env: {}, command: 'countersign', deadline: 0 }))?.event,
    records: () => readRecords(findProject(root), `copilot-${id}`),
  };
}

describe('the hook', () => {
  const own = ['session-start', 'user-prompt-submitted', 'pre-tool-use.bash', 'post-tool-use.bash', 'session-end'];
  const borrowed = ['session-start', 'user-prompt-submit', 'pre-tool-use', 'post-tool-use', 'session-end'].map(
    (name) => `pascal.${name}`,
  );

  test.each([
    ['its own hooks', own],
    ["Claude Code's", borrowed],
    ['hooks whose start comes after the prompt', [own[1], own[0], ...own.slice(2)]],
    ['its own and then those', own.flatMap((name, index) => [name, borrowed[index]])],
    ['those and then its own', own.flatMap((name, index) => [borrowed[index], name])],
  ])('records a session once, in silence, through %s', async (_, names) => {
    const { send, records } = makeSession();
    vi.stubEnv('COPILOT_HOOK_DIR', '/hooks');
    for (const name of [...names, 'permission-request'])
      expect([name, await send(name)]).toEqual([name, { exitCode: 0, lines: [] }]);
    expect(records()).toMatchObject([
      { type: 'start' },
      { typed: true },
      { type: 'call' },
      { failed: true },
      { type: 'end' },
    ]);
  });

  test('judges both of two parallel calls that are alike to the millisecond', async () => {
    const { send } = makeSession();
    vi.stubEnv('COPILOT_HOOK_DIR', '/hooks');
    const reset = () => send('pre-tool-use.bash', { toolArgs: { command: 'git reset --hard' } });
    expect([await reset(), await reset()]).toMatchObject([{ lines: [DENIAL] }, { lines: [DENIAL] }]);
  });

  test.each([
    ['pre-tool-use.bash', { toolArgs: { command: 'git reset --hard' } }],
    ['pre-tool-use.subagent', { toolArgs: { command: 'git reset --hard' } }],
    ['pascal.pre-tool-use', { tool_input: { command: 'git reset --hard' } }],
    ['pre-tool-use.apply-patch', { toolArgs: '*** Delete File: work.txt' }],
    ['pascal.pre-tool-use.apply-patch', { tool_input: '*** Delete File: work.txt' }],
  ])('refuses a loss in %s with the flat deny, in the main session', async (name, changes) => {
    const { send, records } = makeSession();
    expect((await send(name, changes)).lines).toEqual([DENIAL]);
    expect(records().at(-1)).toMatchObject({ type: 'call', decision: 'ask' });
  });

  test.each([
    ['pre-tool-use.create', { action: { operations: [{ kind: 'write', content: 'hello\n' }] }, hostAsks: false }],
    ['post-tool-use.create', { failed: false }],
    ['post-tool-use-failure', { failed: true }],
  ])('reads %s', async (name, event) => {
    expect(await makeSession().eventOf(name)).toMatchObject(event);
  });

  test('waits for the final message, and does not take the one before it', async () => {
    const { root, eventOf } = makeSession();
    const log = path.join(root, 'events.jsonl');
    const rows = capture('copilot', 'events.stop-block.jsonl').split(/(?<=\n)/);
    const cut = rows.findLastIndex((row) => row.includes('"assistant.message"'));
    writeFiles(root, {
      'events.jsonl': rows.slice(0, cut).join(''),
      rest: rows.slice(cut).join('').replace('Done. All tests pass.', 'They fail.'),
    });
    // With the clock stopped, the hook waits however late the rest comes.
    stopClock();
    spawn('sh', ['-c', 'sleep 0.2; cat rest >> events.jsonl'], { cwd: root });
    expect(await eventOf('agent-stop', { transcriptPath: log, timestamp: 1798874286055 })).toMatchObject({
      message: 'They fail.',
    });
  });

  test('tells the person, and lets the agent stop, when the log never comes', async () => {
    const { root, send } = makeSession();
    // Each look at the clock is a second later, so that the wait is short.
    let now = Date.now();
    vi.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
    const { lines } = await send('pascal.stop', { transcript_path: path.join(root, 'events.jsonl') });
    expect(lines).toEqual([
      { type: 'progress', message: expect.stringContaining("did not write the agent's last message") },
    ]);
  });

  test.each([
    ["a stop hook's reason", { prompt: 'Tests have not run.' }, { typed: false }],
    ['a notification', { prompt: '<system_notification>\nDone.' }, { typed: false }],
    ["a subagent's", { prompt: 'Tidy.', agentId: 'a', parentAgentId: 'b' }, { type: 'brief', subagent: 'a' }],
    ['anything else', { prompt: 'Go on.' }, { typed: true }],
  ])('knows who wrote a prompt that is %s', async (_, changes, expected) => {
    const { id, eventOf } = makeSession();
    writeFiles(copilot.configFolder(), {
      [`session-state/${id}/events.jsonl`]: capture('copilot', 'events.stop-block.jsonl'),
    });
    const event = await eventOf('user-prompt-submitted', { timestamp: 1798874286017, ...changes });
    expect(event).toMatchObject(expected);
  });

  test('blocks a tool on a payload that is cut off anywhere, and never a stop', async () => {
    const whole = capture('copilot', 'pre-tool-use.bash.json').trim();
    const blocks = fc.asyncProperty(fc.nat(whole.length - 1), async (length) => {
      const { lines } = await callHook('copilot', whole.slice(0, length), 'preToolUse');
      expect(lines).toMatchObject([{ permissionDecision: 'deny' }]);
      expect((await callHook('copilot', whole.slice(0, length), 'agentStop')).lines).toMatchObject([
        { type: 'progress' },
      ]);
    });
    await fc.assert(blocks, { seed: 1, numRuns: 40 });
  });
});

test.each([
  ['Read', { path: '.env' }, [{ kind: 'read', path: '.env' }]],
  ['Edit', { path: 'a', old_str: 'x', new_str: 'y' }, [{ kind: 'write', path: 'a', content: 'y' }]],
  ['rg', { pattern: 'KEY', paths: ['a', 'b'], output_mode: 'content' }, [{ path: 'a' }, { path: 'b' }]],
  ['Grep', { pattern: 'KEY', paths: 'a', output_mode: 'content' }, [{ kind: 'search', path: 'a' }]],
  ['grep', { pattern: 'KEY' }, []],
  [
    'my-db-drop',
    {},
    [
      { server: 'my', tool: 'db-drop' },
      { server: 'my-db', tool: 'drop' },
    ],
  ],
  ['sql', { query: 'DROP TABLE todos' }, []],
])('%s %j is reduced to what it does', (name, input, operations) => {
  expect(toAction(name, input, '/p').operations).toMatchObject(operations);
});

describe('the settings', () => {
  test('are safe to install twice, stay out of git, and leave nothing behind', () => {
    const root = makeRepository();
    const { install, uninstall, inspect } = settingsOf(copilot, root);
    install();
    expect([install(), inspect().faults, git(root, 'status', '--porcelain')]).toEqual([0, [], '']);
    uninstall();
    expect([fs.readdirSync(root).sort(), inspect().files]).toEqual([['.git', 'README.md'], []]);
  });

  test('keep an entry that the user added, and show one of ours that is missing', () => {
    const root = makeRepository();
    const { install, uninstall, inspect } = settingsOf(copilot, root);
    install();
    const theirs = { preToolUse: [{ type: 'command', bash: 'my-hook' }] };
    writeFiles(root, {
      [HOOKS]: JSON.stringify({ version: 1, hooks: { ...JSON.parse(read(root, HOOKS)).hooks, ...theirs } }),
    });
    expect(inspect().faults).toEqual([expect.stringContaining('countersign init --host copilot')]);
    install();
    expect(inspect().faults).toEqual([]);
    uninstall();
    expect(JSON.parse(read(root, HOOKS))).toEqual({ version: 1, hooks: theirs });
  });

  test('that are broken are left alone and reported, since the host skips them in silence', () => {
    const root = makeRepository();
    writeFiles(root, { [HOOKS]: '{ "version": 1,' });
    const { install, inspect } = settingsOf(copilot, root);
    expect(install).toThrow(/not valid JSON/);
    expect(inspect().faults).toEqual([expect.stringContaining(HOOKS)]);
  });

  test("need trust only for a project's hooks, and name a file that switches hooks off", () => {
    const root = makeRepository();
    const { install, inspect } = settingsOf(copilot, root);
    const trust = (...trustedFolders: string[]) =>
      writeFiles(copilot.configFolder(), { 'config.json': `// Managed.\n${JSON.stringify({ trustedFolders })}` });
    install();
    trust(`${root}-other`);
    expect(inspect().obstacles).toEqual([expect.stringContaining('until you trust')]);
    trust(path.dirname(root));
    expect(inspect().obstacles).toEqual([]);
    trust();
    install('user');
    expect(inspect().obstacles).toEqual([]);
    writeFiles(root, { '.github/copilot/settings.json': '{ "disableAllHooks": true }' });
    expect(inspect().obstacles).toEqual([expect.stringContaining('.github/copilot/settings.json')]);
  });
});

test('a log shows who decided each call, and a failure that the host calls a success', () => {
  const { entries, damagedLines } = copilot.transcripts!.read(
    path.join(CHECKOUT, 'test/data/copilot/events.rejected.jsonl'),
  );
  expect([damagedLines, ...entries]).toMatchObject([
    [],
    { type: 'prompt' },
    { action: { cwd: '/home/dev/project' }, outcome: { ran: true, failed: true, decidedBy: 'approver' } },
    { outcome: { ran: false, decidedBy: 'host-rule' } },
    { outcome: { ran: true, failed: false, decidedBy: 'approver' } },
    { outcome: { ran: false, decidedBy: 'approver' } },
    { type: 'interrupt' },
  ]);
});

test('its entries for PowerShell are known again, to be kept or removed', () => {
  const { install, uninstall } = settingsOf(copilot, makeRepository());
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  expect([install('user'), install('user'), uninstall('user'), uninstall('user')]).toEqual([1, 0, 1, 0]);
});

test('its arguments are read as JSON text too, and anything else is named', async () => {
  const call = { sessionId: 'one', timestamp: 1, cwd: makeRepository(), toolName: 'bash' };
  const answerTo = async (toolArgs: string) => (await callHook('copilot', { ...call, toolArgs })).stdout;
  expect(await answerTo('{"command":"ls"}')).toBeUndefined();
  expect(await answerTo('{"command":"countersign approve"}')).toMatch(/"deny".*person-only/);
  expect(await answerTo('ls')).toMatch(/"deny".*toolArgs is not an object/);
});
