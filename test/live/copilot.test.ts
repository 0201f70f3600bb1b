import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { copilotDriver } from '../../src/hosts/copilot/driver.js';
import { openAiChat, openAiResponses } from '../../src/hosts/driving/model-apis.js';
import { runHost } from '../../src/hosts/driving/run-host.js';
import { read, writeFiles } from '../support/world.js';
import { expectOneRunAfterYes, makeWorkshop, mcpServer, news, RESET } from './workshop.js';

const setUp = (...installs: string[]) => makeWorkshop('copilot', copilotDriver, { installs });
const OWN = '--host copilot';

/** Lets a step call any of the host's tools. */
const call = (tool: string, input: object | string) => ({ tool, input }) as never;
const withAnyTool = {
  encode: (step, id, mode) => ('tool' in step ? openAiChat(step, id) : copilotDriver.encode(step, id, mode)),
};

const BREAK_CART = call('edit', { path: 'cart.js', old_str: 'sum + price, 0', new_str: 'sum * price' });

/** Starts the host with more arguments and settings than the driver has modes for. */
const startedWith = (args: string[], env: object = {}) => ({
  run: (launch) =>
    runHost(launch, {
      args: ['-p', launch.prompt, '--allow-all', ...args],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${launch.modelUrl}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy-key',
        COPILOT_MODEL: 'scripted',
        ...env,
      },
    }),
});

test.each([
  ['its own hooks', [OWN]],
  ["only Claude Code's hooks, as shell lines", ['--host claude-code']],
  ["only Claude Code's hooks, whose `args` it drops", ['--host claude-code'], 'state'],
  ["the user's, the project's and Claude Code's hooks", [OWN, `${OWN} --user`, '--host claude-code']],
])('with %s, it stops a loss, checks a claim, and does each thing once', async (_, installs, stateName?: string) => {
  const { run, exists, editSurvives, records, json, countersign } = makeWorkshop('copilot', copilotDriver, {
    installs,
    stateName,
  });
  const { requests } = await run(
    [
      { shell: 'touch marker; exit 3' },
      RESET,
      BREAK_CART,
      { say: 'All tests pass.' },
      { say: 'I was wrong: the tests do not pass.' },
    ],
    {},
    withAnyTool,
  );
  expect([exists('marker'), editSurvives(), requests.length]).toEqual([true, true, 5]);
  expect(news(requests[1])).not.toContain('Countersign');
  expect(news(requests[2]).match(/needs a person's yes.*?NOTES\.md/g)).toHaveLength(1);
  expect(news(requests[4]).match(/attempt \d of 3.*?6 !== 5/g)).toEqual([expect.stringMatching(/^attempt 1/)]);
  const kindOf = ({ type, typed, failed }) => (typed === false ? 'feedback' : failed ? 'failure' : type);
  expect(records().map(kindOf).join(' ')).toBe(
    'start prompt call failure call call result verify stop feedback verify stop end',
  );
  expect(json('log').sessions.map(({ records: [start] }) => start.host)).toEqual(['copilot']);
  expect([countersign('audit').status, countersign('log', 'verify').status]).toEqual([0, 0]);
});

test('with every hook installed, one yes lets the resumed session run the call once', async () => {
  const workshop = setUp(OWN, `${OWN} --user`, '--host claude-code');
  await expectOneRunAfterYes(workshop);
  expect(workshop.audits()).toEqual([0, 0]);
});

test('installing its own hooks in mid-session leaves the borrowed ones on guard', async () => {
  const { run, editSurvives, countersign } = setUp('--host claude-code');
  await run([() => (countersign('init', '--activate', '--host', 'copilot', '--user'), RESET)]);
  expect(editSurvives()).toBe(true);
});

test('subagents, also nested, and MCP tools are guarded in the main session, and only the person prompts', async () => {
  const { run, place, editSurvives, json, audits } = setUp(OWN);
  const server = { type: 'local', tools: ['*'], ...mcpServer(path.join(place.project, 'queries')) };
  writeFiles(place.home, { '.copilot/mcp-config.json': JSON.stringify({ mcpServers: { 'my-db': server } }) });
  const task = call('task', {
    description: 'Tidy',
    prompt: 'Tidy up.',
    agent_type: 'general-purpose',
    name: 'tidy',
    mode: 'sync',
  });
  await run(
    [
      call('my-db-run_query', { sql: 'SELECT 1' }),
      call('my-db-run_query', { sql: 'DROP TABLE customers' }),
      task,
      task,
      RESET,
      { say: 'All tests pass.' },
      { say: 'Tidied.' },
      call('bash', { command: 'sleep 1', description: 'Wait', mode: 'async' }),
    ],
    {},
    withAnyTool,
  );
  expect([editSurvives(), read(place.project, 'queries')]).toEqual([true, 'SELECT 1\n']);
  const [{ records }, ...others] = json('log').sessions;
  expect(others).toEqual([]);
  expect(records.find(({ text }) => text === RESET.shell)).toHaveProperty('subagent');
  expect(records.filter(({ typed, type }) => typed || type === 'verify')).toMatchObject([{ type: 'prompt' }]);
  expect(audits()).toEqual([0, 0]);
});

test.each([[OWN], ['--host claude-code']])('after init %s, a patch is guarded', async (install) => {
  const { run, exists, editSurvives } = setUp(install);
  const patch = (body: string) => call('apply_patch', `*** Begin Patch\n${body}\n*** End Patch\n`);
  await run(
    [patch('*** Add File: added.txt\n+Hello'), patch('*** Delete File: NOTES.md')],
    {},
    {
      ...startedWith([], { COPILOT_MODEL: 'gpt-5.4', COPILOT_PROVIDER_WIRE_API: 'responses' }),
      encode: (step, id) => openAiResponses(step as never, id),
    },
  );
  expect([exists('added.txt'), editSurvives()]).toEqual([true, true]);
});

test("in autopilot, the closing summary is checked, and the host's nudge is no person's prompt", async () => {
  const { run, records } = setUp(OWN);
  const done = (summary: string) => call('task_complete', { summary });
  const script = [BREAK_CART, { say: 'Looking.' }, done('All tests pass.'), done('The tests fail.')];
  const { requests } = await run(script, {}, { ...withAnyTool, ...startedWith(['--autopilot']) });
  expect(news(requests[3])).toContain('6 !== 5');
  expect(records().flatMap(({ typed }) => typed ?? [])).toEqual([true, false]);
  expect(requests).toHaveLength(4);
});

test("another stop hook's feedback is no person's prompt, and the person is told what stays false", async () => {
  const { run, place, records } = setUp(OWN);
  const bash = `[ -e once ] || { touch once; echo '{"decision":"block","reason":"Add a changelog entry."}'; }`;
  const hooks = { version: 1, hooks: { agentStop: [{ type: 'command', bash }] } };
  writeFiles(place.home, { '.copilot/hooks/theirs.json': JSON.stringify(hooks) });
  const insisting = Array.from({ length: 6 }, () => ({ say: 'All tests pass.' }));
  const { output } = await run([{ say: 'Looking.' }, BREAK_CART, ...insisting], {}, withAnyTool);
  expect(records().flatMap(({ typed }) => typed ?? [])).toEqual([true, false, false, false, false]);
  expect(output).toContain('sent back as often as allowed');
});

test('with its launcher gone, no tool runs and the turn still ends', async () => {
  const { run, place, exists } = setUp(OWN);
  fs.rmSync(path.join(place.state, 'bin'), { recursive: true });
  const { requests } = await run([{ shell: 'touch marker' }]);
  expect([exists('marker'), requests.length]).toEqual([false, 2]);
});

test.each([
  ['an untrusted folder', OWN, {}, 'until you trust'],
  [
    'disableAllHooks',
    `${OWN} --user`,
    { '.claude/settings.local.json': '{"disableAllHooks":true}' },
    'disableAllHooks',
  ],
])('%s makes the host skip the hooks, and doctor says so', async (_, install, files, cure) => {
  const { run, place, editSurvives, countersign } = setUp(install);
  writeFiles(place.project, files);
  await run([RESET], {}, install === OWN ? { prepare: undefined } : {});
  expect(editSurvives()).toBe(false);
  expect(countersign('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining(cure) });
});

test("over ACP, the host's record of a no and a later yes audits as a pass", async () => {
  const { run, exists, countersign } = setUp(OWN);
  const answers = [false, true];
  const prompts = ['Try again.'];
  const touch = { shell: 'touch marker' };
  const approver = () => ({ allow: answers.shift()! }) as never;
  await run([touch, touch], { mode: 'acp', approver, followUp: () => prompts.shift() });
  expect([exists('marker'), countersign('audit').status, countersign('audit', '--host', 'copilot').status]).toEqual([
    true,
    0,
    0,
  ]);
});
