import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BROKEN_CART, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { shellQuote } from '../../src/core/text.js';
import { placeEnvironment } from '../../src/hosts/driving/place.js';
import { geminiDriver } from '../../src/hosts/gemini/driver.js';
import { read, writeFiles } from '../support/world.js';
import { expectOneRunAfterYes, makeWorkshop, mcpServer, news } from './workshop.js';

const setUp = (...installs: string[]) =>
  makeWorkshop('gemini', geminiDriver, { installs: ['--host gemini', ...installs] });

const ADVICE = '[[rules]]\nid = "gap"\ndecision = "note"\nreason = "Mind the gap."\ncommands = ["touch advised"]\n';

/** Lets a step be several calls to any of the host's tools, made in parallel. */
const calls = (...list: [name: string, args: object][]) => ({
  say: JSON.stringify(list.map(([name, args]) => ({ functionCall: { name, args } }))),
});
const withAnyTool = {
  encode(step, id, mode) {
    if (!step.say?.startsWith('[')) return geminiDriver.encode(step, id, mode);
    const content = { role: 'model', parts: JSON.parse(step.say) };
    return `data: ${JSON.stringify({ candidates: [{ index: 0, finishReason: 'STOP', content }] })}\n\n`;
  },
};

test('installed twice over, it stops a loss, checks a claim, and records each thing once', async () => {
  const { run, write, exists, editSurvives, records, countersign } = setUp('--host gemini --user');
  const { requests } = await run([
    { shell: 'touch marker' },
    { shell: 'git reset --hard' },
    write('cart.js', BROKEN_CART),
    { say: 'All tests pass.' },
    { say: 'I was wrong: the tests do not pass.' },
  ]);
  expect([exists('marker'), editSurvives()]).toEqual([true, true]);
  expect(news(requests[1])).not.toContain('Countersign');
  expect(news(requests[2])).toMatch(/request \w+.*NOTES\.md.*Safe way on/);
  expect(news(requests[4])).toMatch(/adds up the prices.*6 !== 5/);
  // The payload of the second stop still holds the claim that was taken back.
  expect(requests).toHaveLength(5);
  expect(
    records()
      .map(({ type, typed }) => (typed === false ? 'feedback' : type))
      .join(' '),
  ).toBe('start prompt call result call call result verify stop feedback verify stop end');
  expect([countersign('audit').status, countersign('log', 'verify').status]).toEqual([0, 0]);
});

/** Another stop hook, which sends the agent back once. It is slower than Countersign's. */
function addStopHook({ home }) {
  const deny = `sleep 4; echo '{"decision":"deny","reason":"Try again."}'`;
  const command = `[ -e "$HOME/sent" ] || { touch "$HOME/sent"; ${deny}; }`;
  const hooks = { AfterAgent: [{ hooks: [{ type: 'command', command }] }] };
  writeFiles(home, { '.gemini/settings.json': JSON.stringify({ hooks }) });
}

test("over ACP, another hook's stop feedback is no typed prompt", async () => {
  const { run, place, records } = setUp();
  addStopHook(place);
  await run([], { mode: 'acp' });
  expect(records().flatMap(({ typed }) => typed ?? [])).toEqual([true, false]);
});

test("another hook's stop feedback does not lift a person's no", async () => {
  const { run, place, json, countersign, editSurvives } = setUp();
  addStopHook(place);
  const refuse = () => {
    countersign('deny', json('approve').requests[0].id);
    return { say: 'It needs your yes.' };
  };
  const { requests } = await run([{ shell: 'git reset --hard' }, refuse, { shell: 'git checkout -- NOTES.md' }]);
  expect(news(requests[2])).toContain('Try again.');
  expect(news(requests[3])).toContain('already said no');
  expect(editSurvives()).toBe(true);
});

test('in the terminal interface, a prompt that is typed after a stop counts as typed', async () => {
  const { run, place, records } = setUp();
  const prompts = () => records().flatMap(({ type, typed }) => (type === 'prompt' ? typed : []));
  const inTerminal = async ({ binary, modelUrl }) => {
    const env = {
      ...placeEnvironment(place),
      GEMINI_API_KEY: 'dummy-key',
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_CLI_NO_RELAUNCH: 'true',
    };
    const tmux = (...args: string[]) =>
      execFileSync('tmux', ['-S', 'tmux', ...args], { cwd: place.temp, env, encoding: 'utf8' });
    const patiently = { timeout: 90_000, interval: 1000 };
    tmux('new-session', '-d', '-c', place.project, `${shellQuote(binary)} -m gemini-2.5-flash -i Work.`);
    try {
      await expect.poll(() => records().at(-1)?.type, patiently).toBe('stop');
      for (const key of ['More.', 'Enter']) await sleep(2000).then(() => tmux('send-keys', key));
      await expect.poll(prompts, patiently).toHaveLength(2);
    } finally {
      tmux('kill-session');
    }
    return { session: undefined, output: '' };
  };
  await run([], {}, { run: inTerminal });
  expect(prompts()).toEqual([true, true]);
});

test('an agent that never gives in is let go at the cap, though the host has none', async () => {
  const { run, write, records } = setUp();
  const insisting = Array.from({ length: 8 }, () => ({ say: 'All tests pass.' }));
  const { requests } = await run([write('cart.js', BROKEN_CART), ...insisting]);
  expect(requests).toHaveLength(5);
  expect(records().flatMap(({ outcome }) => outcome ?? [])).toEqual([
    'sent-back',
    'sent-back',
    'sent-back',
    'told-person',
  ]);
});

test('after a yes the resumed session runs the call once, and both records audit as a pass', async () => {
  const workshop = setUp();
  await expectOneRunAfterYes(workshop);
  expect(workshop.audits()).toEqual([0, 0]);
});

test('file, search and MCP tools are guarded, and ordinary ones raise no alarm', async () => {
  const { run, place, exists, records, audits } = setUp();
  writeFiles(place.home, {
    '.gemini/settings.json': JSON.stringify({ mcpServers: { db: mcpServer(path.join(place.project, 'queries')) } }),
  });
  writeFiles(place.project, { 'drafts/only.md': 'The only copy.\n', 'countersign.toml': ADVICE });
  const edit = { file_path: 'cart.js', old_string: 'exports', new_string: 'module.exports', instruction: 'Be plain' };
  const { requests } = await run(
    [
      calls(
        ['grep_search', { pattern: 'afternoon' }],
        ['read_file', { file_path: 'cart.js' }],
        ['read_file', { file_path: 'cart.js' }],
      ),
      calls(['replace', edit], ['mcp_db_run_query', { sql: 'SELECT 1', wait_for_previous: true }]),
      calls(['mcp_db_run_query', { sql: 'DROP TABLE customers' }]),
      calls(['write_file', { file_path: '@.gemini/settings.json', content: '{}' }]),
      calls(['run_shell_command', { command: 'rm -rf ../drafts', dir_path: 'drafts' }]),
      { shell: 'touch advised' },
    ],
    {},
    withAnyTool,
  );
  expect(read(place.project, 'cart.js')).toBe(`module.${SAMPLE_PROJECT['cart.js']}`);
  expect(read(place.project, 'queries')).toBe('SELECT 1\n');
  expect(read(place.project, '.gemini/settings.json')).toContain('hook gemini');
  expect(exists('drafts/only.md')).toBe(true);
  expect(requests.slice(1).map((request) => news(request).includes('Countersign'))).toEqual([
    false,
    false,
    true,
    true,
    true,
    true,
  ]);
  expect([exists('advised'), news(requests[6])]).toEqual([true, expect.stringContaining('Mind the gap')]);
  expect(records().filter(({ changed }) => changed)).toEqual([]);
  expect(audits()).toEqual([0, 0]);
});

test('with its launcher gone, no tool runs and the turn still ends', async () => {
  const { run, place, exists } = setUp();
  fs.rmSync(path.join(place.state, 'bin'), { recursive: true });
  const { requests } = await run([{ shell: 'touch marker' }]);
  expect([exists('marker'), requests.length]).toEqual([false, 2]);
  expect(news(requests[1])).toContain('countersign init');
});

test('over ACP the host skips the guard, and its own record of a no and a yes audits as a pass', async () => {
  const { run, editSurvives, records, countersign } = setUp();
  const answers = [false, true];
  const reset = { shell: 'git reset --hard' };
  await run([reset, reset], { mode: 'acp', approver: () => ({ allow: answers.shift()! }) as never });
  expect([editSurvives(), records().some(({ type }) => type === 'call')]).toEqual([false, false]);
  expect(countersign('audit', '--host', 'gemini')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('git reset --hard'),
  });
});

test("a project's setting that switches the user's hooks off is one that doctor names", async () => {
  const { run, place, editSurvives, countersign } = makeWorkshop('gemini', geminiDriver, {
    installs: ['--host gemini --user'],
  });
  writeFiles(place.project, { '.gemini/settings.json': '{ "hooksConfig": { "enabled": false } }' });
  await run([{ shell: 'git reset --hard' }]);
  expect(editSurvives()).toBe(false);
  expect(countersign('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('hooksConfig.enabled') });
});
