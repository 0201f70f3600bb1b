import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { hostById } from '../../src/hosts/registry.js';
import { callHook } from '../support/captures.js';
import { useBasicPath } from '../support/path.js';
import { countersign, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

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

test.each([
  ['claude-code', { type: 'assistant', cwd: 5, message: { content: [{ type: 'text', text: { toString: 0 } }] } }],
  ['codex', { payload: null }],
  ['gemini', { type: 'gemini', content: [{ text: { toString: 0 } }] }],
  ['copilot', { type: 5 }],
  ['deepseek-harness', { type: 'turn/start', time: 'never' }],
])("in %s's log, a row of an unexpected shape is a damaged line", (id, row) => {
  const folder = makeFolder();
  writeFiles(folder, { 'log.jsonl': `{}\n${JSON.stringify(row)}\n{}\n` });
  expect(hostById(id).transcripts!.read(path.join(folder, 'log.jsonl')).damagedLines).toEqual([2]);
});
