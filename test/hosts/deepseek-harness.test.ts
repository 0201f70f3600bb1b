import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { parse } from 'yaml';
import { toAction } from '../../src/hosts/deepseek-harness/hook.js';
import { deepSeekHarness as host } from '../../src/hosts/deepseek-harness/index.js';
import { applyEdit } from '../../src/hosts/installing/file-edit.js';
import { listSessions, readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { useBasicPath } from '../support/path.js';
import { CHECKOUT, countersign, makeFolder, makeRepository, read, writeFiles } from '../support/world.js';

useBasicPath();
const HOME = process.env.HOME!;
const DATA = path.join(CHECKOUT, 'test/data/deepseek-harness');
const PATCHES = '.dsh/cordis.patch.yml';
const PLUGIN = path.join(process.env.COUNTERSIGN_HOME!, 'plugins/countersign.mjs');
afterEach(() => fs.rmSync(path.join(HOME, '.dsh'), { recursive: true, force: true }));

const THEIRS = '# Mine\n- id: llm # the model\n  config:\n    key: !!js process.env.KEY\n';

test.each([
  ['no file', undefined],
  ['comments and a tag', THEIRS],
  ['a byte-order mark and CRLF', `\ufeff${THEIRS.replaceAll('\n', '\r\n')}`],
  ['an empty list under a comment', '# Mine\n[]\n'],
  ['JSON', '[ { "id": "llm" } ]\n'],
])('init and uninstall leave %s as it was', (_, text) => {
  if (text) writeFiles(HOME, { [PATCHES]: text });
  const [one, other] = [makeRepository(), makeRepository()].map(findProject);
  host.install(one, 'project').forEach(applyEdit);
  expect([host.install(one, 'project'), host.inspect(other).files]).toEqual([[], []]);
  expect(host.inspect(one)).toMatchObject({ files: [path.join(HOME, PATCHES), PLUGIN], faults: [], obstacles: [] });
  host.install(other, 'user').forEach(applyEdit);
  host.uninstall(one, 'project').forEach(applyEdit);
  expect(parse(read(HOME, PATCHES), { logLevel: 'error' }).at(-1).insert).toMatchObject([
    { config: { everywhere: true } },
  ]);
  host.uninstall(other, 'user').forEach(applyEdit);
  expect([fs.existsSync(PLUGIN), fs.existsSync(path.join(HOME, PATCHES)) ? read(HOME, PATCHES) : undefined]).toEqual([
    false,
    text,
  ]);
});

test('a patch file that cannot be read is refused, and one that disables the plugin is an obstacle', () => {
  const project = findProject(makeRepository());
  for (const text of ['- [', 'key: value']) {
    writeFiles(HOME, { [PATCHES]: text });
    expect(() => host.install(project, 'user')).toThrow('was left alone');
  }
  writeFiles(HOME, { [PATCHES]: '' });
  host.install(project, 'user').forEach(applyEdit);
  fs.appendFileSync(path.join(HOME, PATCHES), '- id: countersign\n  disabled: true\n');
  fs.rmSync(PLUGIN);
  expect(host.inspect(project)).toMatchObject({
    faults: [expect.stringContaining('init --user')],
    obstacles: [expect.stringContaining('disables')],
  });
});

test('the plugin records a captured call in its project, and leaves other folders alone', async () => {
  const root = makeRepository();
  countersign(root, ['init', '--host', host.id, '--activate']);
  const { apply } = await import(`data:text/javascript;base64,${fs.readFileSync(PLUGIN, 'base64')}`);
  const listeners = {};
  apply(
    { on: (name, listener) => (listeners[name] = listener), effect() {}, inject() {}, get() {} },
    parse(read(HOME, PATCHES))[0].insert[0].config,
  );
  const { exec, result } = JSON.parse(read(DATA, 'native.post-execute.json'));
  const within = (cwd) => ({ ...exec, agent: { session: { header: { id: 'one', cwd } } } });
  const decide = (execution) => listeners['tools/pre-execute'](execution, () => 'next');
  expect(await decide(within(root))).toBe('next');
  expect(await listeners['tools/execute'](within(root), () => result)).toBe(result);
  const project = findProject(root);
  expect(readRecords(project, listSessions(project)[0]).at(-1)).toMatchObject({ type: 'result', failed: true });
  const approve = { arguments: { command: 'countersign approve' } };
  expect(await decide({ ...within(root), ...approve })).toMatchObject({ kind: 'deny' });
  expect(await decide({ ...within(`${root}-other`), ...approve })).toBe('next');
});

test.each([
  ['str_replace_editor', { command: 'view', path: 'a' }, { kind: 'read', path: 'a' }],
  ['str_replace_editor', { command: 'create', path: 'a', file_text: 'b' }, { kind: 'write', content: 'b' }],
  ['pwsh', { command: 'dir' }, { kind: 'shell', dialect: 'powershell' }],
  ['mcp__db__drop_table', {}, { kind: 'mcp', server: 'db', tool: 'drop_table' }],
])('%s %j is reduced to what it does', (tool, input, operation) => {
  expect(toAction(tool, input, '/').operations).toMatchObject([operation]);
});

test('a log reads the same plain and in frames, and audits as a pass', () => {
  const [plain, framed] = ['session.jsonl', 'session.jsonl.zstd'].map((name) =>
    host.transcripts!.read(path.join(DATA, name)),
  );
  expect(framed.entries).toEqual(plain.entries);
  const outcomes = plain.entries.flatMap(({ outcome }) => outcome ?? []);
  expect(outcomes.map(({ ran, failed, decidedBy }) => (ran ? failed : decidedBy))).toEqual([
    true,
    false,
    'host-rule',
    'nobody',
    'host-rule',
  ]);
  expect(countersign(DATA, ['audit', '--host', host.id, 'session.jsonl.zstd']).status).toBe(0);
});

test('a frame that is still being written is no damage, and anything else is', () => {
  const whole = fs.readFileSync(path.join(DATA, 'session.jsonl.zstd'));
  const folder = makeFolder();
  const readAs = (bytes) => {
    writeFiles(folder, { 'session.jsonl.zstd': bytes });
    const { entries, damagedLines } = host.transcripts!.read(path.join(folder, 'session.jsonl.zstd'));
    return [entries.length > 0, damagedLines.length];
  };
  expect(readAs(whole.subarray(0, -50))).toEqual([true, 0]);
  expect(readAs(Buffer.concat([whole, Buffer.alloc(100, 'x')]))).toEqual([true, 1]);
  expect(readAs(Buffer.from('not zstd'))).toEqual([false, 1]);
});
