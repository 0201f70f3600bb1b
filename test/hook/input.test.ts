import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { respond } from '../../src/hook/respond.js';
import { makeAgent } from '../support/agent.js';
import { callHook, capture } from '../support/captures.js';
import { CHECKOUT, countersign, makeRepository, writeFiles } from '../support/world.js';

const root = makeRepository({ 'app.js': 'one\n' });
const agent = makeAgent(root);
const bash = (command: unknown) =>
  agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'a' });
const hook = (input: string) => countersign(root, ['hook', 'claude-code'], { input });

test.each([
  ['nothing', '', 'input is empty'],
  ['broken JSON', bash('ls').slice(0, -5), 'not valid JSON'],
  ['a list', '[]', 'not valid'],
  ['no command', bash(undefined), 'tool_input.command is missing'],
  ['a command that is no text', bash(['ls']), 'tool_input.command is not of type string'],
  ['no tool', agent.payload('PreToolUse'), 'tool_name is missing'],
  ['no event name', bash('ls').replace('hook_event_name', 'x'), 'hook_event_name is missing'],
  ['too much', bash('x'.repeat(17 * 2 ** 20)), 'over the limit of 16 MB'],
])('%s blocks, with the cause and the way out', (_, input, cause) => {
  const { status, stdout, stderr } = hook(input);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(cause);
  expect(stderr).toContain('remove the hook by hand');
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('10,000 nested parentheses are stopped', () => {
  const { stdout } = hook(bash(`${'( '.repeat(10_000)}ls${' )'.repeat(10_000)}`));
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe('ask');
});

test('a harmless 1 MB heredoc, and a payload with a byte-order mark, pass in silence', () => {
  expect(hook(bash(`cat > big.txt <<'END'\n${'rm -rf / is only text here\n'.repeat(40_000)}END`))).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(hook(`\ufeff${bash('ls')}\r\n`)).toMatchObject({ status: 0, stdout: '' });
});

test.each(['Stop', 'UserPromptSubmit', 'PostToolUse'])('a fault at %s tells the person, and never traps', (event) => {
  const { status, stdout } = hook(JSON.stringify({ hook_event_name: event }));
  expect([status, JSON.parse(stdout)]).toEqual([
    0,
    { systemMessage: expect.stringContaining('session_id is missing') },
  ]);
});

const CAPTURES = fs.readdirSync(path.join(CHECKOUT, 'test/data/claude-code/hooks'));

test.each(CAPTURES)('the captured payload %s is understood', async (name) => {
  const payload = JSON.parse(capture('claude-code', `hooks/${name}`, makeRepository()));
  const call = { ...payload, hook_event_name: 'PreToolUse' };
  if (name.startsWith('PostToolUse')) await callHook('claude-code', call);
  // The captured stops make claims, which a project without tests leaves unproven.
  const lines = name.startsWith('Stop.') ? [{ systemMessage: expect.stringContaining('Unproven: "Done."') }] : [];
  expect(await callHook('claude-code', payload)).toMatchObject({ exitCode: 0, lines });
});

test('no JSON value in place of a field lets a loss through', async () => {
  writeFiles(root, { 'app.js': 'edited\n' });
  const fields = fc.constantFrom('session_id', 'transcript_path', 'tool_input', 'tool_use_id', 'agent_id');
  await fc.assert(
    fc.asyncProperty(fields, fc.jsonValue(), async (field, value) => {
      const payload = JSON.stringify({ ...JSON.parse(bash('git reset --hard')), [field]: value });
      const { exitCode, stdout } = await respond('claude-code', Buffer.from(payload));
      return exitCode === 2 || stdout?.includes('"ask"') === true;
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a damaged code cache is not used', () => {
  hook(bash('ls'));
  const cache = path.join(process.env.COUNTERSIGN_HOME!, 'cache');
  expect(fs.readdirSync(cache)).not.toEqual([]);
  for (const name of fs.readdirSync(cache)) {
    fs.writeFileSync(path.join(cache, name), fs.readFileSync(path.join(cache, name)).fill(7, 500, 5000));
  }
  expect(hook(bash('ls'))).toMatchObject({ status: 0, stdout: '' });
});
