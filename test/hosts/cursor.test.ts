import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { BROKEN_CART, PERSONS_NOTES, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { respond } from '../../src/hook/respond.js';
import { cursor } from '../../src/hosts/cursor/index.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { settingsOf } from '../support/captures.js';
import { stopClock } from '../support/clock.js';
import { useBasicPath } from '../support/path.js';
import { trust } from '../support/person.js';
import { countersign, countersignAtTerminal, git, makeRepository, read, writeFiles } from '../support/world.js';

// Cursor cannot run offline, so these payloads follow its documentation.
useBasicPath();
const HOME = process.env.HOME!;
const EMAIL = 'someone.private@example.org';
const FILE = '.cursor/hooks.json';
const ALLOW = { permission: 'allow' };
afterEach(() => fs.rmSync(path.join(HOME, '.cursor'), { recursive: true, force: true }));

function setUp() {
  const root = makeRepository(SAMPLE_PROJECT, 'my project');
  writeFiles(root, { 'NOTES.md': PERSONS_NOTES });
  const project = findProject(root);
  const id = randomUUID();
  const common = { conversation_id: id, generation_id: 'g', cursor_version: '3.11', user_email: EMAIL };
  const payload = (event, fields = {}) =>
    `\ufeff${JSON.stringify({ ...common, workspace_roots: [root], hook_event_name: event, ...fields })}`;
  const send = async (event, fields = {}, [host, scope]: string[] = ['cursor', 'user']) => {
    const { stdout } = await respond(host, Buffer.from(payload(event, fields)), scope);
    return stdout && JSON.parse(stdout);
  };
  const { install } = settingsOf(cursor, root);
  return { root, project, payload, send, install, records: () => readRecords(project, `cursor-${id}`) };
}

const shell = (command, more = {}) => ({
  tool_name: 'Shell',
  tool_input: { command, cwd: '', timeout: 30_000, ...more },
  tool_use_id: randomUUID(),
  cwd: '',
});

test.each([
  ['allow', 'Shell', { command: 'ls' }],
  ['deny', 'Shell', { command: 'git reset --hard' }],
  ['deny', 'Shell', { command: 'rm only.md', working_directory: 'drafts' }],
  ['deny', 'Delete', { file_path: 'drafts/only.md' }],
  ['deny', 'Write', { file_path: FILE, content: '{}' }],
  ['allow', 'Write', { file_path: 'new.js', content: '' }],
  ['deny', 'StrReplace', { path: FILE, old_string: 'a', new_string: 'b' }],
  ['deny', 'MCP:execute_sql', { sql: 'DROP TABLE users' }],
  ['deny', 'MCP:execute_sql', JSON.stringify({ sql: 'DROP TABLE users' })],
  ['allow', 'MCP:list_issues', {}],
  ['allow', 'Grep', { pattern: 'total' }],
  ['allow', 'Task', { prompt: 'Help.' }],
  ['deny', 'Write', {}],
])('it answers %s to %s %j', async (permission, tool_name, tool_input) => {
  const { root, send } = setUp();
  writeFiles(root, { 'drafts/only.md': 'the only copy' });
  expect(await send('preToolUse', { tool_name, tool_input, cwd: '' })).toMatchObject({ permission });
});

test('a refused call passes once after a yes, the session audits as a pass, and the address is stored nowhere', async () => {
  const { root, send, install, records } = setUp();
  await send('sessionStart');
  expect(await send('beforeSubmitPrompt', { prompt: 'Work.' })).toEqual({ continue: true });
  const refused = shell('git reset --hard');
  const { user_message, agent_message } = await send('preToolUse', refused);
  expect(agent_message).toBe(user_message);
  await send('postToolUseFailure', { ...refused, failure_type: 'permission_denied', error_message: 'Denied' });
  await countersignAtTerminal(root, ['approve', /approve (\w+)/.exec(user_message)![1]], 'y');

  install('user');
  install('project');
  const retry = shell('git reset --hard', { timeout: 5 });
  expect(await send('preToolUse', retry, ['cursor', 'project'])).toEqual(ALLOW);
  expect(await send('preToolUse', retry, ['claude-code'])).toBeUndefined();
  expect(await send('preToolUse', retry)).toEqual(ALLOW);
  const result = { ...retry, tool_input: { command: 'git reset --hard' }, tool_output: '{"exitCode":0}' };
  expect(await send('postToolUse', result)).toEqual({});
  expect(await send('preToolUse', shell('git reset --hard'))).toMatchObject({ permission: 'deny' });
  await send('stop', { status: 'aborted' });
  await send('sessionEnd');

  const types = records().flatMap(({ type }) => (type === 'answer' ? [] : type));
  expect(types.join(' ')).toBe('start prompt call call result call interrupt end');
  expect(countersign(root, ['audit']).status).toBe(0);
  expect(spawnSync('grep', ['-rl', EMAIL, process.env.COUNTERSIGN_HOME!]).status).toBe(1);
});

test.each(['afterAgentResponse', 'the transcript'])('a false claim from %s is sent back', async (source) => {
  const { root, send, records } = setUp();
  trust(root);
  await send('sessionStart');
  writeFiles(root, { 'cart.js': BROKEN_CART });
  const text = 'All tests pass.';
  const transcript_path = path.join(HOME, `${randomUUID()}.jsonl`);
  const rows = [{ role: 'assistant', message: { content: [{ type: 'text', text }] } }, { type: 'turn_ended' }];
  if (source === 'afterAgentResponse') await send(source, { text });
  else fs.writeFileSync(transcript_path, rows.map((row) => `${JSON.stringify(row)}\r\n`).join(''));
  const { followup_message } = await send('stop', { status: 'completed', transcript_path });
  expect(followup_message).toContain('adds up the prices');
  await send('beforeSubmitPrompt', { prompt: followup_message });
  expect(records().at(-1)).toMatchObject({ type: 'prompt', typed: false });
});

test.each([
  ['no other stop hook', {}, 3],
  ['one of its own', { [FILE]: '{"version":1,"hooks":{"stop":[{"command":"loop","timeout":20}]}}' }, 23],
  ["one of Claude Code's", { '.claude/settings.json': '{"hooks":{"Stop":[{"hooks":[{"command":"loop"}]}]}}' }, 63],
])("with %s, a no holds through a prompt that could be a hook's follow-up", async (_, files, seconds) => {
  const { root, send, install } = setUp();
  writeFiles(root, files);
  install('project');
  const reset = async () => (await send('preToolUse', shell('git reset --hard'))).user_message;
  countersign(root, ['deny', /approve (\w+)/.exec(await reset())![1]]);
  const setClock = stopClock();
  await send('stop', { status: 'completed' });
  const afterPromptAt = async (elapsed: number) => {
    setClock(elapsed);
    await send('beforeSubmitPrompt', { prompt: 'Keep going.' });
    return reset();
  };
  expect(await afterPromptAt(seconds - 1)).toContain('already said no');
  expect(await afterPromptAt(seconds)).not.toContain('already said no');
});

test('once a command has run in its sandbox, a check is handed back to the agent', async () => {
  const { root, send } = setUp();
  trust(root);
  await send('sessionStart');
  writeFiles(root, { 'cart.js': `${SAMPLE_PROJECT['cart.js']}require('node:fs').writeFileSync('ran', '');\n` });
  await send('afterShellExecution', { command: 'ls', sandbox: true });
  await send('afterAgentResponse', { text: 'All tests pass.' });
  expect((await send('stop', { status: 'completed' })).followup_message).toContain('verify --claim-key');
  expect(fs.existsSync(path.join(root, 'ran'))).toBe(false);
});

test("Claude Code's hook guards it, unless its own will", async () => {
  const { root, send, install } = setUp();
  const borrowed = (command) => send('preToolUse', shell(command), ['claude-code']);
  expect([await borrowed('ls'), (await borrowed('git reset --hard')).permission]).toEqual([undefined, 'deny']);
  install('project');
  expect(await borrowed('git reset --hard')).toBeUndefined();
  const settings = JSON.parse(read(root, FILE));
  settings.hooks.stop.push({ command: 'theirs', matcher: { tool: 'Shell' } });
  writeFiles(root, { [FILE]: JSON.stringify(settings) });
  expect((await borrowed('git reset --hard')).permission).toBe('deny');
  expect(cursor.inspect(findProject(root)).faults).toEqual([expect.stringMatching(/No hook.*malformed hooks.stop.1/)]);
});

test('in a workspace with several roots, a call is judged in the one that it works in', async () => {
  const { root, send } = setUp();
  const call = shell('git reset --hard', { working_directory: root });
  expect(await send('preToolUse', { ...call, workspace_roots: [makeRepository(), root] })).toMatchObject({
    user_message: expect.stringContaining('NOTES.md'),
  });
});

test('a broken payload blocks a tool, and never a stop or a prompt', async () => {
  const answer = (text) => respond('cursor', Buffer.from(text), 'user');
  for (const text of ['', '{', '{"tool_input":{"hook_event_name":"stop"},"hook_event_name":"preToolUse"}'])
    expect(await answer(text)).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('"deny"') });
  expect(await answer('{"hook_event_name":"stop"}')).toMatchObject({ exitCode: 0, stdout: '{}' });
  expect((await answer('{"hook_event_name":"beforeSubmitPrompt"}')).stdout).toBe('{"continue":true}');
});

test("init keeps the user's hooks, and its entry works, is unverified until it fires, and fails closed", () => {
  const { root, payload } = setUp();
  const theirs = '{\r\n  "version": 1,\r\n  "hooks": {\r\n    "stop": [{ "command": "./theirs.sh" }]\r\n  }\r\n}\r\n';
  writeFiles(root, { [FILE]: theirs });
  const init = () => JSON.parse(countersign(root, ['init', '--host', 'cursor', '--activate', '--json']).stdout);
  init();
  expect([init().files, git(root, 'status', '--porcelain')]).toEqual([[], ' M NOTES.md']);
  const [gate] = JSON.parse(read(root, FILE)).hooks.preToolUse;
  const fire = () =>
    spawnSync('sh', ['-c', gate.command], { input: payload('preToolUse', shell('ls')), encoding: 'utf8' });
  const invocation = () =>
    JSON.parse(countersign(root, ['conformance', '--host', 'cursor', '--json']).stdout).hosts[0].capabilities
      .runtime_invocation.status;
  expect([gate.failClosed, invocation()]).toEqual([true, 'unverified']);
  expect([JSON.parse(fire().stdout), invocation()]).toEqual([ALLOW, 'proven']);
  fs.rmSync(path.join(process.env.COUNTERSIGN_HOME!, 'bin'), { recursive: true });
  expect(fire().status).toBe(2);
  countersign(root, ['uninstall', '--host', 'cursor', '--activate']);
  expect(read(root, FILE)).toBe(theirs);
});

test('init refuses a file that is tracked, broken or a link', () => {
  const { root, install } = setUp();
  writeFiles(root, { [FILE]: '{' });
  expect(() => install('project')).toThrow('not valid JSON');
  git(root, 'add', FILE);
  expect(() => install('project')).toThrow('Git tracks');
  fs.mkdirSync(path.join(HOME, '.cursor'));
  writeFiles(root, { [FILE]: '{}' });
  fs.symlinkSync(path.join(root, FILE), path.join(HOME, FILE));
  expect(() => install('user')).toThrow('symbolic link');
});
