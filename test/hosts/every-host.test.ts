import { spawnSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { copilot } from '../../src/hosts/copilot/index.js';
import { callHook, settingsOf } from '../support/captures.js';
import { useBasicPath } from '../support/path.js';
import { countersign, makeRepository, read } from '../support/world.js';

useBasicPath();

test.each([
  ['claude-code', 'PreToolUse'],
  ['codex', 'PreToolUse'],
  ['gemini', 'BeforeTool'],
  ['copilot', 'PreToolUse'],
  ['cursor', 'preToolUse'],
])("on %s, a broken payload blocks though the tool's input names another event", async (host, gate) => {
  const [decoy, real] = [{ tool_input: { hook_event_name: 'Stop' } }, { hook_event_name: gate }];
  for (const payload of [
    { ...decoy, ...real },
    { ...real, ...decoy },
  ]) {
    const { exitCode, stdout = '' } = await callHook(host, payload);
    expect(exitCode === 2 || stdout.includes('"deny"')).toBe(true);
  }
});

test.each([
  ['claude-code', '.claude/settings.local.json', ['Stop', 'UserPromptSubmit']],
  ['codex', '.codex/hooks.json', ['Stop', 'UserPromptSubmit']],
  ['gemini', '.gemini/settings.json', ['AfterAgent', 'BeforeAgent']],
  ['copilot', '.github/hooks/countersign.json', ['agentStop', 'userPromptSubmitted']],
  ['cursor', '.cursor/hooks.json', ['stop', 'beforeSubmitPrompt']],
])('on %s, a payload that names no event neither traps a stop nor drops a prompt', (host, file, events) => {
  const root = makeRepository();
  countersign(root, ['init', '--activate', '--host', host]);
  for (const event of events) {
    const [entry] = JSON.parse(read(root, file)).hooks[event];
    const { bash, command = bash, args } = entry.hooks?.[0] ?? entry;
    const { status, stdout, stderr } = spawnSync(command, args ?? [], { shell: !args, input: '{', encoding: 'utf8' });
    expect(stdout + stderr).toContain('not valid JSON');
    expect(status).toBeLessThan(2);
    expect(stdout).not.toMatch(/"(decision|followup_message)"/);
  }
});

test("Copilot CLI's entries for PowerShell are known again, to be kept or removed", () => {
  const { install, uninstall } = settingsOf(copilot, makeRepository());
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  try {
    expect([install('user'), install('user'), uninstall('user'), uninstall('user')]).toEqual([1, 0, 1, 0]);
  } finally {
    platform.mockRestore();
  }
});

test("Copilot CLI's arguments are read as JSON text too, and anything else is named", async () => {
  const call = { sessionId: 'one', timestamp: 1, cwd: makeRepository(), toolName: 'bash' };
  const answerTo = async (toolArgs: string) => (await callHook('copilot', { ...call, toolArgs })).stdout;
  expect(await answerTo('{"command":"ls"}')).toBeUndefined();
  expect(await answerTo('{"command":"countersign approve"}')).toMatch(/"deny".*person-only/);
  expect(await answerTo('ls')).toMatch(/"deny".*toolArgs is not an object/);
});
