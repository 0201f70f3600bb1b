import { expect, test } from 'vitest';
import { patchOperations } from '../../src/hosts/payloads/apply-patch.js';
import { sessionFolder } from '../../src/hosts/payloads/session-folder.js';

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
