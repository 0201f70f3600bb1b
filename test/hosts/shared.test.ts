import path from 'node:path';
import { expect, test } from 'vitest';
import { patchOperations } from '../../src/hosts/payloads/apply-patch.js';
import { sessionFolder } from '../../src/hosts/payloads/session-folder.js';
import { hostById } from '../../src/hosts/registry.js';
import { makeFolder, writeFiles } from '../support/world.js';

test.each(['\n', '\r\n'])('a patch with %j line ends becomes its writes and deletions', (end) => {
  const patch = [
    '*** Begin Patch',
    '*** Add File: my notes.txt',
    '+*** Delete File: only text',
    '*** Update File: a.js',
    '*** Move to: b.js',
    '@@',
    '-old',
    '+new',
    '  *** Delete File: c.js ',
    '*** End Patch',
  ];
  expect(patchOperations(patch.join(end))).toEqual([
    { kind: 'write', path: 'my notes.txt', content: '*** Delete File: only text\n' },
    { kind: 'write', path: 'a.js', content: '' },
    { kind: 'write', path: 'b.js', content: 'new\n' },
    { kind: 'delete', path: 'c.js' },
  ]);
});

test('a patch that names no file is refused', () => {
  expect(() => patchOperations('--- a/x\n+++ b/x\n')).toThrow('names no file');
});

test('a session keeps the folder in which it began', () => {
  const folders = [
    ['one', '/a'],
    ['one', '/b'],
    ['../two', '/b'],
  ].map(([id, cwd]) => sessionFolder('host', id, cwd));
  expect(folders).toEqual(['/a', '/a', '/b']);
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
