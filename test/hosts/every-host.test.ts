import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { copilot } from '../../src/hosts/copilot/index.js';
import { JsonSettings } from '../../src/hosts/installing/json-settings.js';
import { hostById } from '../../src/hosts/registry.js';
import { callHook, settingsOf } from '../support/captures.js';
import { useBasicPath } from '../support/path.js';
import { countersign, makeRepository, read, writeFiles } from '../support/world.js';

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

test.each([
  ['gemini', '.gemini/settings.json', 'AfterAgent', { hooks: [{ type: 'command', command: 'mine' }] }],
  ['copilot', '.github/hooks/countersign.json', 'agentStop', { type: 'command', bash: 'mine' }],
  ['cursor', '.cursor/hooks.json', 'stop', { command: 'mine' }],
])("on %s, uninstall keeps the person's comments, and copes with a file on one line", (host, file, event, own) => {
  const root = makeRepository();
  const { install, uninstall } = settingsOf(hostById(host), root);
  const list = `[\n// Above, and why.\n${JSON.stringify(own)} // Beside.\n]`;
  writeFiles(root, { [file]: `{"version":1,"hooks":{"${event}":${list}}}` });
  install();
  uninstall();
  expect(read(root, file)).toMatch(/Above, and why.*mine.*Beside/s);

  const settings = { version: 1, hooks: { [event]: [own] } };
  writeFiles(root, { [file]: JSON.stringify(settings) });
  install();
  writeFiles(root, { [file]: JSON.stringify(JSON.parse(read(root, file))) });
  uninstall();
  expect(JSON.parse(read(root, file))).toEqual(settings);
});

test('removing items from a list keeps the rest, and every comment', () => {
  const gap = fc.constantFrom('', ' ', '\r\n  ', ' // a, note\n', '/* a, note */');
  const keepsTheRest = fc.property(fc.array(fc.tuple(gap, fc.boolean(), gap)), (items) => {
    const text = `{"list":[${items.map((parts) => parts.join('')).join(',')}]}`;
    const settings = new JsonSettings('file', text);
    settings.removeItems(['list'], (item) => item === false);
    expect(settings.list(['list'])).toEqual(items.map(([, kept]) => kept).filter(Boolean));
    expect(settings.text.match(/a, note/g)).toEqual(text.match(/a, note/g));
  });
  fc.assert(keepsTheRest, { seed: 1, numRuns: 300 });
});
