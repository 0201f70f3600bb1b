import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hostById } from '../../src/hosts/registry.js';
import { settingsOf } from '../support/captures.js';
import { useBasicPath } from '../support/path.js';
import { addWorkTree, countersign, git, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

useBasicPath();

const EXCLUDE = '.git/info/exclude';
const GROUP = '{ "hooks": [{ "type": "command", "command": "mine" }] }';

describe.each([
  ['claude-code', '.claude/settings.local.json', 'Stop', GROUP],
  ['codex', '.codex/hooks.json', 'Stop', GROUP],
  ['gemini', '.gemini/settings.json', 'AfterAgent', GROUP],
  ['copilot', '.github/hooks/countersign.json', 'agentStop', '{ "type": "command", "bash": "mine" }'],
  ['cursor', '.cursor/hooks.json', 'stop', '{ "command": "mine" }'],
])('on %s', (id, file, event, own) => {
  const root = makeRepository();
  const { install, uninstall, inspect } = settingsOf(hostById(id), root);
  const inline = `{\n  "description": ["a",  "b"],\n  "hooks": { "${event}": [${own}] }\n}\n`;

  test.each([
    '',
    '\n',
    '{}',
    '{\n}\n',
    '{ "hooks": {} }',
    `{"hooks":{"${event}":[ ]}}`,
    `{"hooks":{"${event}":[${own}]},"description":"x"}`,
    inline,
    `\ufeff\r\n${inline.replaceAll('\n', '\r\n\r\n')}`,
  ])('an install and an uninstall give back the bytes of %j', (text) => {
    writeFiles(root, { [file]: text, [EXCLUDE]: '*.log' });
    expect([install(), install(), inspect().faults, git(root, 'status', '--porcelain')]).toEqual([1, 0, [], '']);
    uninstall();
    expect([read(root, file), read(root, EXCLUDE)]).toEqual([text, '*.log']);
  });

  test("what the person changes in between stays, and so does their values' layout", () => {
    writeFiles(root, { [file]: inline });
    install();
    writeFiles(root, { [file]: read(root, file).replace('["a",  "b"]', '["a",  "c"]') });
    uninstall();
    expect(read(root, file).replace(',\n  "version": 1', '')).toBe(inline.replace('"b"', '"c"'));
  });

  test('a file that was not there goes again, though an earlier one was kept', () => {
    writeFiles(root, { [file]: '{}' });
    install();
    uninstall();
    writeFiles(root, { [file]: null });
    install();
    uninstall();
    expect(fs.existsSync(path.join(root, file))).toBe(false);
  });

  // As the real hosts do: test/live/saved-files.test.ts.
  test.each([
    ['a byte-order mark', (text: string) => `\ufeff${text}`, 'claude-code'],
    ['comments', (text: string) => `// Mine.\n${text}`, 'gemini'],
  ])('a file that is saved again with %s is a fault, unless the host reads it', (what, save, tolerant) => {
    writeFiles(root, { [file]: '' });
    install();
    writeFiles(root, { [file]: save(read(root, file)) });
    expect(inspect().faults).toEqual(id === tolerant ? [] : [expect.stringContaining(what)]);
  });
});

test("DeepSeek Harness's patch file gets its bytes back too", () => {
  const host = hostById('deepseek-harness');
  const text = "# Mine\n-   insert:\n      - {id: a,   name: 'b'}\n\n\n";
  writeFiles(host.configFolder(), { 'cordis.patch.yml': text });
  const { install, uninstall } = settingsOf(host, makeRepository());
  expect([install(), uninstall(), read(host.configFolder(), 'cordis.patch.yml')]).toEqual([1, 1, text]);
});

test("a hook that the person put into Countersign's group outlives an update and an uninstall", () => {
  const root = makeRepository();
  const file = '.codex/hooks.json';
  const { install, uninstall } = settingsOf(hostById('codex'), root);
  install();
  const { hooks } = JSON.parse(read(root, file));
  hooks.Stop[0].hooks.push({ command: 'mine' });
  hooks.Stop.push({ hooks: [] });
  writeFiles(root, { [file]: JSON.stringify({ hooks }) });
  expect([install(), install(), uninstall()]).toEqual([1, 0, 1]);
  expect(JSON.parse(read(root, file))).toEqual({ hooks: { Stop: [{ hooks: [{ command: 'mine' }] }, { hooks: [] }] } });
});

test("no copy of a file's settings is kept for that", () => {
  const root = makeRepository();
  const state = makeFolder('state');
  writeFiles(root, { '.gemini/settings.json': '\ufeff{"note":"private-words","hooks":{}}' });
  countersign(root, ['init', '--host', 'gemini', '--activate'], { env: { COUNTERSIGN_HOME: state } });
  const notes = fs.readdirSync(path.join(state, 'originals')).map((name) => read(state, `originals/${name}`));
  expect(notes).toEqual([expect.not.stringContaining('private')]);
});

test('git goes on ignoring the hooks while another work tree has them', () => {
  const root = makeRepository();
  const linked = addWorkTree(root);
  const list = read(root, EXCLUDE);
  const [main, other] = [root, linked].map((folder) => settingsOf(hostById('gemini'), folder));
  expect([main.install(), other.install(), main.uninstall()]).toEqual([1, 1, 1]);
  expect(git(linked, 'status', '--porcelain')).toBe('');
  other.uninstall();
  expect(read(root, EXCLUDE)).toBe(list);
});

test.each([
  ['it is a folder', (file: string) => fs.mkdirSync(file, { recursive: true })],
  ['is not a folder', (file: string) => fs.writeFileSync(path.dirname(file), '')],
  ['link to nothing', (file: string) => (fs.mkdirSync(path.dirname(file)), fs.symlinkSync('gone', file))],
  ['limit of 4 MB', (file: string) => writeFiles('/', { [file]: ' '.repeat(2 ** 22 + 1) })],
])('a host whose settings cannot be written (%s) is left out, and holds up no other', (cause, spoil) => {
  const root = makeRepository();
  spoil(path.join(root, '.gemini/settings.json'));
  const { status, stdout } = countersign(root, ['init', '--host', 'gemini', 'claude-code', '--activate', '--json']);
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({
    status: 3,
    hosts: ['claude-code'],
    skipped: [expect.stringContaining(cause)],
  });
});
