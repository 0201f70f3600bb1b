import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, commit, countersign, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

useBasicPath();

const SKILL = '.claude/skills/countersign/SKILL.md';
const LOCAL = '.claude/settings.local.json';
const theirHook = { matcher: 'Bash', hooks: [{ type: 'command', command: 'my-hook' }] };
const theirs = { permissions: { allow: ['Bash(ls:*)'] }, hooks: { PreToolUse: [theirHook] }, note: 'é 日本語' };
const pretty = (value: object, indent: string | number = 2) => `${JSON.stringify(value, null, indent)}\n`;

test('without a terminal it only previews', () => {
  const root = makeRepository();
  const state = path.join(makeFolder(), 'state');
  const { status, stdout, stderr } = countersign(root, ['init'], { env: { COUNTERSIGN_HOME: state } });
  expect([status, stdout, stderr]).toEqual([0, expect.stringContaining(LOCAL), expect.stringContaining('--activate')]);
  expect([fs.existsSync(path.join(root, '.claude')), fs.existsSync(path.join(state, 'bin'))]).toEqual([false, false]);
});

test('a fresh install leaves nothing to commit, and uninstall leaves nothing at all', () => {
  const root = makeRepository();
  countersign(root, ['init', '--activate']);
  expect(JSON.parse(read(root, LOCAL)).hooks.PreToolUse[0].hooks[0]).toMatchObject({
    args: ['hook', 'claude-code'],
    onFailure: 'block',
  });
  expect(git(root, 'status', '--porcelain')).toBe('');
  expect(countersign(root, ['doctor']).status).toBe(0);
  countersign(root, ['uninstall', '--activate']);
  expect(fs.readdirSync(root).sort()).toEqual(['.git', 'README.md']);
  expect(countersign(root, ['doctor']).status).toBe(1);
});

test('hooks installed before `git init` are not offered for a commit, and uninstall leaves nothing', () => {
  const root = makeFolder();
  countersign(root, ['init', '--activate']);
  git(root, 'init', '-q');
  expect(git(root, 'check-ignore', LOCAL)).toBe(LOCAL);
  countersign(root, ['uninstall', '--activate']);
  expect(fs.readdirSync(root)).toEqual(['.git']);
});

test.each([
  ['two spaces', pretty(theirs)],
  ['tabs', pretty(theirs, '\t')],
  ['CRLF and a byte-order mark', `\ufeff${pretty(theirs, 4).replaceAll('\n', '\r\n')}`],
  ['no hooks, and a number that does not survive parsing', '{\n  "big": 12345678901234567890\n}\n'],
])('settings with %s are kept, through two installs and an uninstall', (_, text) => {
  const root = makeRepository();
  writeFiles(root, { [LOCAL]: text });
  fs.chmodSync(path.join(root, LOCAL), 0o640);
  countersign(root, ['init', '--activate']);
  const installed = read(root, LOCAL);
  expect(JSON.parse(installed.trimStart()).hooks.Stop).toHaveLength(1);
  expect(/[^\r]\n/.test(installed)).toBe(!text.includes('\r'));
  countersign(root, ['init', '--activate']);
  expect(read(root, LOCAL)).toBe(installed);
  countersign(root, ['uninstall', '--activate']);
  expect([read(root, LOCAL), fs.statSync(path.join(root, LOCAL)).mode & 0o777]).toEqual([text, 0o640]);
});

test.each([
  ['{ "a": 1,, }', 'line 1 is not valid JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{ "hooks": [] }', 'hooks is not an object'],
  ['{ "hooks": { "Stop": {} } }', 'hooks.Stop is not a list'],
  ['{ "hooks": {}, "hooks": {} }', 'stands twice'],
  [`{"a":${'['.repeat(65)}`, 'nested deeper than 64'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
  [Buffer.from('{}', 'utf16le'), 'not UTF-8'],
  ['{ "hooks": { "Stop": null } }', 'hooks.Stop is not a list'],
  ['{ /* mine */ }', 'Claude Code ignores a file that has comments'],
])('refuses to touch %s', (text, cause) => {
  const root = makeRepository();
  writeFiles(root, { [LOCAL]: text });
  const { status, stderr } = countersign(root, ['init', '--activate']);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(fs.readFileSync(path.join(root, LOCAL))).toEqual(Buffer.from(text));
});

test("refuses to put this machine's paths into a tracked file", () => {
  const root = makeRepository({ [LOCAL]: '{}' });
  expect(countersign(root, ['init', '--activate'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Git tracks'),
  });
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test("refuses to put them into a file that the project's .gitignore asks for", () => {
  const root = makeRepository({ '.gitignore': '.claude/*\n!*.json\n' });
  expect(countersign(root, ['init', '--activate'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Line 2 of .gitignore'),
  });
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('--user says so when the settings are tracked as dotfiles', () => {
  const env = { HOME: makeRepository({ '.claude/settings.json': '{}' }) };
  const { stdout } = countersign(makeRepository(), ['init', '--user', '--activate', '--json'], { env });
  expect(JSON.parse(stdout).steps).toEqual([expect.stringContaining('on another machine')]);
});

test('--user writes through a linked settings file, and trusts no project', () => {
  const home = makeFolder();
  writeFiles(home, { 'dotfiles/claude.json': pretty(theirs), '.claude/keep': '' });
  fs.symlinkSync('../dotfiles/claude.json', path.join(home, '.claude/settings.json'));
  const root = makeRepository();
  countersign(root, ['init', '--user', '--activate'], { env: { HOME: home } });
  expect(fs.lstatSync(path.join(home, '.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect(JSON.parse(read(home, 'dotfiles/claude.json')).hooks.PreToolUse).toEqual([theirHook, expect.anything()]);
  expect(countersign(root, ['doctor'], { env: { HOME: home } }).stdout).toContain('not trusted');
});

test('says so when another settings file switches hooks off', () => {
  const root = makeRepository({ '.claude/settings.json': '{ "disableAllHooks": true }' });
  expect(countersign(root, ['init', '--activate']).stdout).toContain('disableAllHooks');
  expect(countersign(root, ['doctor']).status).toBe(1);
});

test('with no agent on the machine it installs for Claude Code, and says so', () => {
  const { status, stdout, stderr } = countersign(makeRepository(), ['init', '--activate', '--json']);
  expect([status, JSON.parse(stdout).hosts, stderr]).toEqual([0, ['claude-code'], expect.stringContaining('No agent')]);
});

describe('with several agents on the machine', () => {
  function withAgents() {
    const env = { HOME: makeFolder('home') };
    writeFiles(env.HOME, { '.claude/keep': '', '.gemini/keep': '' });
    return (root: string, ...args: string[]) => {
      const { status, stdout } = countersign(root, [...args, '--activate', '--json'], { env });
      return { status, ...JSON.parse(stdout) };
    };
  }

  test('it installs for each, names the step that is left, and removes one at a time', () => {
    const [root, run] = [makeRepository(), withAgents()];
    expect(run(root, 'init')).toMatchObject({
      status: 0,
      hosts: ['claude-code', 'gemini'],
      steps: [expect.stringContaining('trust')],
    });
    expect(git(root, 'status', '--porcelain')).toBe('');
    run(root, 'uninstall', '--host', 'gemini');
    expect(fs.readdirSync(root).sort()).toEqual(['.claude', '.git', 'README.md']);
  });

  test('one whose settings git tracks is left out, and the rest are installed', () => {
    const root = makeRepository({ '.gemini/settings.json': '{}' });
    expect(withAgents()(root, 'init')).toMatchObject({
      status: 3,
      hosts: ['claude-code'],
      skipped: [expect.stringContaining('Git tracks')],
    });
    expect([git(root, 'status', '--porcelain'), fs.existsSync(path.join(root, LOCAL))]).toEqual(['', true]);
  });
});

describe('the skill', () => {
  test('is installed, and brought up to date', () => {
    const root = makeRepository();
    countersign(root, ['init', '--activate']);
    const text = read(root, SKILL);
    writeFiles(root, { [SKILL]: `${text}Stale advice.\n` });
    expect(countersign(root, ['doctor']).stdout).toContain('skill is missing or out of date');
    countersign(root, ['init', '--activate']);
    expect([read(root, SKILL), git(root, 'status', '--porcelain')]).toEqual([text, '']);
  });

  test.each([
    ['that a person wrote', false, '# Mine\n'],
    ['that git tracks', true, `${read(CHECKOUT, 'skills/countersign/SKILL.md')}Our team's addition.\n`],
  ])('%s is left alone', (_, tracked, text) => {
    const root = makeRepository(tracked ? { [SKILL]: text } : undefined);
    writeFiles(root, { [SKILL]: text });
    expect(countersign(root, ['init', '--activate']).status).toBe(0);
    countersign(root, ['uninstall', '--activate']);
    expect(read(root, SKILL)).toBe(text);
  });

  test('stays out of git behind a linked folder, and the link survives', () => {
    const root = makeRepository({ 'shared/skills/other/SKILL.md': '# Other\n', '.claude/keep': '' });
    fs.symlinkSync('../shared/skills', path.join(root, '.claude/skills'));
    commit(root, {});
    countersign(root, ['init', '--activate']);
    expect([fs.existsSync(path.join(root, SKILL)), git(root, 'status', '--porcelain')]).toEqual([true, '']);
    countersign(root, ['uninstall', '--activate']);
    expect(fs.readdirSync(path.join(root, '.claude/skills'))).toEqual(['other']);
  });
});
