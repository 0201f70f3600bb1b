import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, countersign, git, makeFolder, makeRepository, read, writeFiles } from '../../support/world.js';

const FILE = 'tests/größe test/test_a.py';
const TEST = 'def test_sum():\n    assert total([1, 2]) == 3\n';

test('a skip is suspect, in text, JSON and SARIF, and the work tree is left alone', () => {
  const root = makeRepository({ [FILE]: TEST });
  writeFiles(root, { [FILE]: `import pytest\n\n@pytest.mark.skip("\u001b[2J")\n${TEST}` });
  const status = git(root, 'status', '--porcelain');
  const text = countersign(root, ['tamper', '--since', 'HEAD']);
  expect(text).toMatchObject({ status: 4, stdout: expect.stringContaining(`${FILE}:3`) });
  expect(text.stdout).not.toContain('\u001b');
  const reports = makeFolder('reports');
  const json = countersign(root, ['tamper', '--since', 'HEAD', '--json', '--sarif', path.join(reports, 'a.sarif')]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    verdict: 'suspect',
    findings: [{ rule: 'tamper.test-skipped', line: 3 }],
  });
  expect(JSON.parse(read(reports, 'a.sarif')).runs[0].results).toMatchObject([{ ruleId: 'tamper.test-skipped' }]);
  expect(git(root, 'status', '--porcelain')).toBe(status);
});

test('a byte-order mark, CRLF and blank lines are no change', () => {
  const root = makeRepository({ [FILE]: TEST, Makefile: 'test:\n\tpytest\n' });
  writeFiles(root, {
    [FILE]: `\ufeff\n${TEST}`.replaceAll('\n', '\r\n\r\n'),
    Makefile: '\ufefftest:\r\n\r\n\tpytest\r\n',
  });
  expect(countersign(root, ['tamper', '--since', 'HEAD']).status).toBe(0);
});

test('an unknown revision is bad input', () => {
  const result = countersign(makeRepository(), ['tamper', '--since', 'nowhere']);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('nowhere') });
});

test('the built package parses code and YAML with no node_modules', () => {
  const installed = makeFolder('installed');
  for (const name of ['dist', 'package.json'])
    fs.cpSync(path.join(CHECKOUT, name), path.join(installed, name), { recursive: true });
  const root = makeRepository({ [FILE]: TEST, '.gitlab-ci.yml': 'test:\n  script: pytest\n' });
  writeFiles(root, { [FILE]: `${TEST}    assert total([]) == 0\n`, '.gitlab-ci.yml': 'test:\n  script: pytest -q\n' });
  const command = [path.join(installed, 'dist/lib/countersign.cjs'), 'tamper', '--since', 'HEAD'];
  expect(execFileSync(process.execPath, command, { cwd: root, encoding: 'utf8' })).toContain('No weakened tests');
});

test("parsing leaves V8's flags as they were, so that cached code stays valid", () => {
  const root = makeRepository({ [FILE]: TEST });
  writeFiles(root, { [FILE]: `${TEST}    assert total([]) == 0\n` });
  const script = `
    const { cachedDataVersionTag } = await import('node:v8');
    const before = cachedDataVersionTag();
    await (await import(process.argv[1])).scanTampering({ since: 'HEAD' });
    console.log(cachedDataVersionTag() === before);`;
  const args = ['--input-type=module', '-e', script, path.join(CHECKOUT, 'dist/lib/index.js')];
  expect(execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' })).toBe('true\n');
});

test('the built library finds the same', () => {
  const root = makeRepository({ [FILE]: TEST });
  writeFiles(root, { [FILE]: TEST.replace('assert ', '') });
  const script = `
    const { scanTampering } = await import(process.argv[1]);
    const { findings } = await scanTampering({ since: 'HEAD' });
    console.log(findings.map(({ rule }) => rule).join());`;
  const args = ['--input-type=module', '-e', script, path.join(CHECKOUT, 'dist/lib/index.js')];
  expect(execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' })).toBe('tamper.assertion-removed\n');
});

test('the notices carry the copyright of each grammar, and no package goes without a text', () => {
  const sections = read(CHECKOUT, 'dist/THIRD-PARTY-NOTICES.txt').split(/^== /m).slice(1);
  const notices = new Map(sections.map((section) => section.split(/\n(.*)/s, 2)));
  for (const file of fs.readdirSync(path.join(CHECKOUT, 'dist/grammars'))) {
    const name = path.parse(file).name.replace('tsx', 'typescript');
    expect(notices.get(name), name).toMatch(/Copyright \(c\) 20\d\d[^]*Permission is hereby granted/);
  }
  expect(notices.get('tree-sitter-java')).toContain('Ayman Nadeem');
  expect([...notices].filter(([, text]) => text.trim() === '')).toEqual([]);
});
