import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeAgent } from '../support/agent.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersign, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

useBasicPath();

const LOCAL = '.claude/settings.local.json';

describe('the installed hook', () => {
  /** Installs from a copy of the package, with a Node of its own, as a package runner and a version manager would. */
  function install() {
    const temporary = makeFolder('npx cache');
    for (const name of ['dist', 'package.json'])
      fs.cpSync(path.join(CHECKOUT, name), path.join(temporary, name), { recursive: true });
    // A copy of Node would not start where it needs libraries beside it, so the real one takes another name.
    const node = path.join(temporary, 'node');
    fs.symlinkSync(process.execPath, node);
    writeFiles(temporary, { 'rename.cjs': `process.execPath = ${JSON.stringify(node)};` });
    const root = makeRepository(undefined, 'my project');
    const state = makeFolder("it's $state");
    const init = [
      '--require',
      path.join(temporary, 'rename.cjs'),
      path.join(temporary, 'dist/lib/countersign.cjs'),
      'init',
      '--activate',
    ];
    spawnSync(node, init, { cwd: root, env: { ...process.env, COUNTERSIGN_HOME: state } });
    fs.rmSync(temporary, { recursive: true });
    const fire = (event: string, command: string, PATH = process.env.PATH) => {
      const [handler] = JSON.parse(read(root, LOCAL)).hooks[event][0].hooks;
      const input = makeAgent(root).payload(event, { tool_name: 'Bash', tool_input: { command } });
      return spawnSync('/bin/sh', ['-c', handler.command], {
        input,
        env: { PATH, HOME: process.env.HOME },
        encoding: 'utf8',
      });
    };
    return { root, state, fire };
  }

  test('outlives the package and the Node that installed it, and fails closed without any', () => {
    const { root, state, fire } = install();
    writeFiles(root, { 'README.md': 'edited' });
    expect(fire('PreToolUse', 'ls')).toMatchObject({ status: 0, stdout: '' });
    expect(fire('PreToolUse', 'git reset --hard').stdout).toContain('"ask"');
    expect(fs.readdirSync(path.join(state, 'requests'))).toHaveLength(1);
    expect(fire('PreToolUse', 'ls', '/nowhere')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs Node'),
    });
    expect(fire('Stop', '', '/nowhere').status).toBe(1);
  });

  test('blocks when its copy is damaged, until init repairs that with the same entry', () => {
    const { root, state, fire } = install();
    const entry = read(root, LOCAL);
    const [copy] = fs.readdirSync(path.join(state, 'runtime'));
    writeFiles(state, { [`runtime/${copy}/dist/lib/hook.cjs`]: 'not ( javascript' });
    expect(fire('PreToolUse', 'ls')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('remove the hook by hand'),
    });
    expect(countersign(root, ['doctor'], { env: { COUNTERSIGN_HOME: state } }).stdout).toContain('damaged');
    countersign(root, ['init', '--activate'], { env: { COUNTERSIGN_HOME: state } });
    expect([fire('PreToolUse', 'ls').status, read(root, LOCAL)]).toEqual([0, entry]);
  });
});

test.each([
  ['state', true],
  ["it's my state", false],
])('with its state in "%s", the entry works for a host that hands only its command to a shell', (name, hasArgs) => {
  const root = makeRepository();
  countersign(root, ['init', '--activate'], { env: { COUNTERSIGN_HOME: makeFolder(name) } });
  const [{ command, args }] = JSON.parse(read(root, LOCAL)).hooks.PreToolUse[0].hooks;
  const answerTo = (line: string) => {
    const input = makeAgent(root).payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: line } });
    return spawnSync('sh', ['-c', command], {
      input,
      env: { ...process.env, CLAUDE_PROJECT_DIR: root },
      encoding: 'utf8',
    });
  };
  expect([args !== undefined, answerTo('ls'), answerTo('npm publish').stdout]).toMatchObject([
    hasArgs,
    { status: 0, stdout: '' },
    expect.stringContaining('"ask"'),
  ]);
});
