import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readAuditPolicy } from '../../src/audit/policy.js';
import { readJson } from '../../src/effects/shape.js';
import { planInstall } from '../../src/hosts/installing/plan.js';
import { hostById } from '../../src/hosts/registry.js';
import { guard, loadPolicy, readMessage, scanSecrets } from '../../src/index.js';
import { findProject } from '../../src/platform/project.js';
import { staleInHandoff } from '../../src/session/handover/handoff-file.js';
import { discoverChecks, filesOnDisk } from '../../src/verify/checks/index.js';
import { countersign, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';

const POLICY = '[[rules]]\nid = "frozen"\nreason = "Réservé. 凍結"\nwrite = ["données/**"]\n';
const utf16 = (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');

const AS_UTF8: [string, (text: string) => Buffer][] = [
  ['a byte-order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['blank lines', (text) => Buffer.from(`\n${text.replaceAll('\n', '\n\n')}`)],
];
const AS_UTF16: typeof AS_UTF8 = [
  ['UTF-16 LE', utf16],
  ['UTF-16 BE', (text) => utf16(text).swap16()],
];

function projectWith(files: Record<string, string | Buffer>) {
  const root = makeRepository();
  writeFiles(root, files);
  return root;
}

describe.each([...AS_UTF8, ...AS_UTF16])('saved with %s', (_, save) => {
  test('a policy applies, from the work tree and from a commit', async () => {
    const cwd = projectWith({ 'countersign.toml': save(POLICY) });
    expect(await guard('echo x > données/a', { cwd })).toMatchObject({ decision: 'ask', policyProblems: [] });
    git(cwd, 'add', '-A');
    git(cwd, 'commit', '-qm', 'Add the policy');
    expect(loadPolicy({ cwd, revision: 'HEAD' }).rules).toMatchObject([{ reason: 'Réservé. 凍結' }]);
  });

  test('an audit policy and a JSON document are read', () => {
    const folder = makeFolder();
    writeFiles(folder, {
      policy: save('version = 1\n[approval]\nmax_age_seconds = 7\n'),
      json: save('{\n"to": "प्रिया"}'),
    });
    expect(readAuditPolicy(path.join(folder, 'policy')).max_age_seconds).toBe(7);
    expect(readJson(path.join(folder, 'json'))).toEqual({ to: 'प्रिया' });
  });

  test('a handoff is compared, whatever the case of its name', () => {
    const root = projectWith({ 'Handoff.md': save('# Notes\nBranch: other\n') });
    expect(staleInHandoff(findProject(root))).toEqual([expect.stringContaining('other')]);
  });

  test('a message makes its claims', () => {
    const { stdout } = countersign(makeFolder(), ['claims', '--json'], { input: save('# Résumé\nAll tests pass.\n') });
    expect(JSON.parse(stdout).claims).toMatchObject([{ kind: 'tests' }]);
  });

  test('a secret is found', async () => {
    const url = ['postgres://shop', 'Zq8vK2mXw9Lp4RtY@db.shop.io/live'].join(':');
    expect((await scanSecrets({ cwd: projectWith({ 'notes.txt': save(`Use\n${url}\n`) }) })).verdict).toBe('fail');
  });
});

test.each(AS_UTF8)('manifests saved with %s are read by discovery and by the guard', async (_, save) => {
  const cwd = projectWith({
    'package.json': save('{\n"scripts": { "test": "node --test", "wipe": "rm -rf notes" }\n}\n'),
    Makefile: save('wipe:\n\trm -rf notes\n'),
    justfile: save('wipe:\n    rm -rf notes\n'),
    'wipe.sh': save('cd .\nrm -rf notes\n'),
    'notes/idea.md': 'Only here',
  });
  const checks = discoverChecks(filesOnDisk(cwd), { kind: 'tests', policy: loadPolicy({ cwd }) });
  expect(checks).toMatchObject([{ command: 'npm test' }]);
  for (const command of ['npm run wipe', 'make wipe', 'just wipe', 'bash wipe.sh'])
    expect((await guard(command, { cwd })).findings, command).toMatchObject([{ rule: 'filesystem.delete' }]);
});

test.each([
  ['countersign.toml', Buffer.from(POLICY, 'latin1'), 'line 3: not UTF-8 text'],
  ['countersign.toml', Buffer.from(POLICY.slice(0, 24), 'utf16le'), 'line 1: not UTF-8 text'],
  ['countersign.toml', '#'.repeat(2 ** 20 + 1), 'larger than the limit of 1 MB'],
  ['countersign.toml', `rules = ${'['.repeat(100_000)}`, 'nested'],
  ['countersign.toml', '[Guard]\n', 'Guard is not a known key'],
  ['Countersign.toml', '[Guard]\n', /Rename it to countersign.toml|not a known key/],
  ['countersign.toml.txt', POLICY, 'Rename it to countersign.toml'],
])('policy %# is refused with its cause, and does not block the guard', async (name, content, cause) => {
  const cwd = projectWith({ [name]: content });
  expect(() => loadPolicy({ cwd })).toThrow(cause);
  expect(await guard('ls', { cwd })).toMatchObject({ decision: 'allow', policyProblems: [expect.any(String)] });
});

test('a file with no end is refused', () => {
  const cwd = makeRepository();
  fs.symlinkSync('/dev/zero', path.join(cwd, 'countersign.toml'));
  expect(() => loadPolicy({ cwd })).toThrow('is not a plain file');
  expect(() => readJson('/dev/zero')).toThrow('larger than the limit of 16 MB');
});

test('colour codes hide no claim', () => {
  expect(readMessage('\u001b[1;32mAll tests pass.\u001b[0m').claims).toMatchObject([{ kind: 'tests' }]);
});

test.each([
  ['gemini', '.gemini/settings.json'],
  ['cursor', '.cursor/hooks.json'],
])('installing for %s takes out a byte-order mark, and keeps the rest', (host, file) => {
  const root = projectWith({ [file]: '\ufeff{\r\n  "note": "凍結"\r\n}\r\n' });
  const { edits } = planInstall([hostById(host)], findProject(root), 'project');
  const { after } = edits.find((edit) => edit.file.endsWith(file))!;
  expect(JSON.parse(after!)).toMatchObject({ note: '凍結', hooks: {} });
});

test.each(['['.repeat(100_000), '- '.repeat(100_000)])('YAML that nests too deep is refused (%#)', (text) => {
  const root = projectWith({ 'golden.yaml': text });
  expect(countersign(root, ['chain', 'check', '--golden', 'golden.yaml', '--replay', 'Hello'])).toMatchObject({
    status: 4,
    stderr: expect.stringContaining('nested deeper than the limit of 200'),
  });
});

test('a starter policy does not hide a misnamed one', () => {
  const root = projectWith({ 'countersign.toml.txt': POLICY });
  expect(countersign(root, ['policy', 'init']).stderr).toContain('Rename it');
  expect(fs.existsSync(path.join(root, 'countersign.toml'))).toBe(false);
});
