import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { claudeCode } from '../../src/hosts/claude-code/index.js';
import { sandboxOf } from '../../src/hosts/claude-code/sandbox.js';
import { callHook, settingsOf } from '../support/captures.js';
import { addWorkTree, CHECKOUT, jsonl, makeFolder, makeRepository, writeFiles } from '../support/world.js';

const LOCAL = '.claude/settings.local.json';

function makeWorkTrees() {
  const main = makeRepository();
  return { main, linked: addWorkTree(main) };
}

test("a linked worktree has its main checkout's sandbox, unless its own settings switch that off", () => {
  const { main, linked } = makeWorkTrees();
  writeFiles(main, { [LOCAL]: '\ufeff{ "sandbox": { "enabled": true } }' });
  expect(sandboxOf(linked, undefined)).toBe('unreachable');
  writeFiles(linked, { [LOCAL]: '{ "sandbox": { "enabled": false } }' });
  expect(sandboxOf(linked, undefined)).toBeUndefined();
});

test('a sandbox that no settings file shows is seen in the transcript, until it is switched off', () => {
  const root = makeRepository();
  const notice = (content: string) => ({ type: 'attachment', attachment: { type: 'sandbox_instructions', content } });
  const mention = { type: 'assistant', message: { content: [{ type: 'tool_use', input: notice('') }] } };
  const after = (...rows: object[]) => {
    writeFiles(root, { log: jsonl(rows) });
    return sandboxOf(root, path.join(root, 'log'));
  };
  expect([after(), after(notice('On'), mention), after(notice('On'), notice(''))]).toEqual([
    undefined,
    'unreachable',
    undefined,
  ]);
});

test.each(['state', 'my state'])(
  "the plugin's hook stands down beside an install in %s, and only then",
  async (name) => {
    const { main, linked } = makeWorkTrees();
    vi.stubEnv('COUNTERSIGN_HOME', makeFolder(name));
    vi.stubEnv('CLAUDE_PLUGIN_ROOT', CHECKOUT);
    const answers = async (cwd: string) => {
      vi.stubEnv('CLAUDE_PROJECT_DIR', cwd);
      const call = { tool_name: 'Bash', tool_input: { command: 'npm publish' } };
      return (await callHook('claude-code', { hook_event_name: 'PreToolUse', session_id: 'one', cwd, ...call })).lines
        .length;
    };
    expect(await answers(main)).toBe(1);
    settingsOf(claudeCode, main).install();
    writeFiles(main, { 'sub/keep': '' });
    expect([await answers(main), await answers(linked), await answers(path.join(main, 'sub'))]).toEqual([0, 0, 0]);
  },
);

test.each([
  ['bypassPermissions', 'rm -rf .git', 'deny'],
  ['bypassPermissions', 'npm publish; touch ./.Claude/x', 'deny'],
  ['bypassPermissions', 'npm publish; cp a "lefthook.yml"', 'deny'],
  ['bypassPermissions', 'npm publish . --tag v1.2; cat .env.local ../.claude/worktrees/a', 'ask'],
  ['acceptEdits', 'rm -rf .git', 'ask'],
])('in %s, `%s` is held with %s', async (permission_mode, command, decision) => {
  const call = { tool_name: 'Bash', tool_input: { command }, permission_mode, cwd: makeRepository() };
  const { lines } = await callHook('claude-code', { hook_event_name: 'PreToolUse', session_id: 'one', ...call });
  expect(lines[0].hookSpecificOutput.permissionDecision).toBe(decision);
});
