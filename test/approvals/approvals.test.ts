import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeAgent, REFUSALS } from '../support/agent.js';
import { skipSeconds } from '../support/clock.js';
import { sayYes } from '../support/person.js';
import { githubToken } from '../support/secrets.js';
import { countersign, countersignAsync, countersignAtTerminal, makeRepository, writeFiles } from '../support/world.js';

const RESET = 'git reset --hard';

async function stopped(command = RESET) {
  const root = makeRepository({ 'app.js': 'one\n', 'src/b.js': 'b\n', 'clean.sh': `#!/bin/sh\n${RESET}\n` });
  writeFiles(root, { 'app.js': 'edited\n' });
  const agent = makeAgent(root);
  await agent.send('SessionStart', { source: 'startup' });
  const call = await agent.bash(command);
  expect(call.decision).toBe('ask');
  return { root, agent, call, id: call.request };
}

test('a person approves at a terminal, and the retry passes once', async () => {
  const { root, agent, id } = await stopped();
  const listing = countersign(root, ['approve']).stdout;
  for (const part of [id, RESET, 'app.js', 'countersign undo']) expect(listing).toContain(part);

  expect((await countersignAtTerminal(root, ['approve', id], 'n')).status).toBe(1);
  expect((await agent.bash(RESET)).decision).toBe('ask');
  expect(await countersignAtTerminal(root, ['approve', id], 'y')).toEqual({
    status: 0,
    screen: expect.stringMatching(/Approved until \d{4}-\d\d-\d\d \d\d:\d\d:\d\d\./),
  });
  expect((await agent.propose('Bash', { description: 'Another label', command: RESET })).decision).toBe('silence');
  expect((await agent.bash(RESET)).decision).toBe('ask');
  expect(agent.records()).toContainEqual(
    expect.objectContaining({ type: 'answer', answer: 'yes', channel: 'terminal', person: true }),
  );
});

test.each([
  [{ CLAUDECODE: '1' }, 'CLAUDECODE is set'],
  [{ CODEX_THREAD_ID: 'x' }, 'CODEX_THREAD_ID is set'],
  [{}, 'needs a terminal'],
])('approve refuses without a person: %o', async (env, cause) => {
  const { root, agent, id } = await stopped();
  expect(countersign(root, ['approve', id], { env, input: 'y\n' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
  expect((await agent.bash(`countersign approve ${id}`)).decision).toBe('deny');
  expect((await agent.bash(RESET)).decision).toBe('ask');
});

test('a yes reaches the next session of a headless agent', async () => {
  const { root, agent, call, id } = await stopped();
  call.conclude(REFUSALS.nobodyToAsk);
  await agent.send('SessionEnd');
  await sayYes(id);
  expect((await makeAgent(root).bash(RESET)).decision).toBe('silence');
});

describe('a yes does not cover', () => {
  test('another command, and stays good for the right one', async () => {
    const { agent, id } = await stopped();
    await sayYes(id);
    expect(await agent.bash(`${RESET} HEAD`)).toMatchObject({
      decision: 'ask',
      reason: expect.stringContaining('the command or input is different'),
    });
    expect((await agent.bash(RESET)).decision).toBe('silence');
  });

  test('another directory', async () => {
    const { root, agent, id } = await stopped();
    await sayYes(id);
    const elsewhere = await agent.send('PreToolUse', {
      cwd: path.join(root, 'src'),
      tool_name: 'Bash',
      tool_input: { command: RESET },
    });
    expect(elsewhere).toMatchObject({ decision: 'ask', reason: expect.stringContaining('the directory is') });
  });

  test.each([
    ['more work in the same file', { 'app.js': 'edited again\n' }, 'app.js'],
    ['work in another file', { 'src/b.js': 'edited\n' }, 'src/b.js'],
  ])('%s', async (_, files, name) => {
    const { root, agent, id } = await stopped();
    await sayYes(id);
    writeFiles(root, files);
    expect(await agent.bash(RESET)).toMatchObject({
      decision: 'ask',
      reason: expect.stringContaining(`would lose has changed (${name})`),
    });
  });

  test('a script that has changed', async () => {
    const { root, agent, id } = await stopped('sh clean.sh');
    await sayYes(id);
    fs.appendFileSync(path.join(root, 'clean.sh'), 'touch more\n');
    expect(await agent.bash('sh clean.sh')).toMatchObject({
      decision: 'ask',
      reason: expect.stringContaining('a script that it runs has changed (clean.sh)'),
    });
  });

  test('a retry that comes too late', async () => {
    const { agent, id } = await stopped();
    await sayYes(id);
    skipSeconds(601);
    expect(await agent.bash(RESET)).toMatchObject({
      decision: 'ask',
      reason: expect.stringContaining('it has expired'),
    });
  });

  test("a second run, when the host's prompt was accepted too", async () => {
    const { agent, call, id } = await stopped();
    await sayYes(id);
    await call.finish();
    expect((await agent.bash(RESET)).decision).toBe('ask');
  });
});

test('32 racing retries spend one grant once', async () => {
  const { root, agent, id } = await stopped();
  await sayYes(id);
  const retry = (n: number) =>
    agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: RESET }, tool_use_id: `r${n}` });
  const results = await Promise.all(
    Array.from({ length: 32 }, (_, n) => countersignAsync(root, ['hook', 'claude-code'], retry(n))),
  );
  expect(results.filter(({ status, stdout }) => status === 0 && stdout === '')).toHaveLength(1);
  expect(results.filter(({ stdout }) => stdout.includes('"ask"'))).toHaveLength(31);
  expect(agent.records().filter(({ grant }) => grant)).toHaveLength(1);
});

describe('after a no', () => {
  test('another route is denied, until the person types again', async () => {
    const { root, agent, id } = await stopped();
    expect(countersign(root, ['deny', id]).status).toBe(0);
    for (const route of [RESET, 'git checkout -- app.js', 'rm app.js'])
      expect((await agent.bash(route)).decision).toBe('deny');
    expect((await agent.bash('npm publish')).decision).toBe('ask');
    await agent.send('UserPromptSubmit', { prompt: '<task-notification>done</task-notification>' });
    expect((await agent.bash('rm app.js')).decision).toBe('deny');
    await agent.send('UserPromptSubmit', { prompt: 'Go on.' });
    expect((await agent.bash('rm app.js')).decision).toBe('ask');
  });

  test('deny takes back a yes, and approve lifts a no', async () => {
    const { root, agent, id } = await stopped();
    await sayYes(id);
    countersign(root, ['deny', id]);
    expect((await agent.bash(RESET)).decision).toBe('deny');
    await sayYes(id);
    expect((await agent.bash(RESET)).decision).toBe('silence');
  });

  test.each([
    ['byPerson', 'deny', { type: 'answer', answer: 'no', person: true }],
    ['byProgram', 'ask', { type: 'answer', answer: 'no', person: false }],
    ['nobodyToAsk', 'ask', { type: 'unanswered' }],
  ])("in the host's prompt, %s, another route gets %s", async (refusal, decision, record) => {
    const { agent, call } = await stopped();
    call.conclude(REFUSALS[refusal]);
    expect((await agent.bash('git checkout .')).decision).toBe(decision);
    expect(agent.records()).toContainEqual(expect.objectContaining(record));
  });
});

describe('after a call', () => {
  test('the person is told when something else ran', async () => {
    const { call } = await stopped();
    expect((await call.finish({ tool_input: { command: 'git clean -fdx' } })).toPerson).toContain(
      'It ran as: git clean -fdx',
    );
  });

  test('or when its script changed while the question was open', async () => {
    const { root, call } = await stopped('sh clean.sh');
    writeFiles(root, { 'clean.sh': 'something else' });
    expect((await call.finish()).toPerson).toContain('A script changed after it was shown');
  });

  test('a new directory, label or key order is no change', async () => {
    const { root, agent } = await stopped();
    const call = await agent.propose('Bash', { command: 'cd src', timeout: 5, description: 'a' });
    const after = await call.finish({ cwd: path.join(root, 'src'), tool_input: { timeout: 5, command: 'cd src' } });
    expect(after.toPerson).toBeUndefined();
  });
});

test('the ledger keeps no allowed command, prompt, file content or secret', async () => {
  const { root, agent } = await stopped();
  const token = githubToken();
  await agent.send('UserPromptSubmit', { prompt: 'private-prompt' });
  await (await agent.bash('echo private-argument')).finish();
  await agent.write('new.txt', 'private-content');
  const { reason } = await agent.bash(`NPM_TOKEN=${token} npm publish # \u001b[2J\u202e`);
  const ledger = JSON.stringify(agent.records());
  expect(ledger).toContain('npm publish');
  expect(ledger).not.toContain('private-');
  const shown = reason + countersign(root, ['log']).stdout + countersign(root, ['approve']).stdout;
  for (const banned of [token, '\u001b', '\u202e']) expect(shown).not.toContain(banned);
  expect(ledger).not.toContain(token);
});

test.each([
  ['byProgram', true],
  ['nobodyToAsk', false],
])('approve says whether a program refused a waiting request: %s', async (refusal, refusedByProgram) => {
  const { root, agent, call, id } = await stopped();
  call.conclude(REFUSALS[refusal]);
  await agent.send('Stop');
  const listed = countersign(root, ['approve'])
    .stdout.split('\n\n')
    .find((part) => part.includes(id));
  expect(listed!.includes("A program refused this in the host's prompt")).toBe(refusedByProgram);
  const { requests } = JSON.parse(countersign(root, ['approve', '--json']).stdout);
  expect(requests).toContainEqual(expect.objectContaining({ id, status: 'waiting', refusedByProgram }));
});
