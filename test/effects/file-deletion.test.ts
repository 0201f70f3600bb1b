import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { fileDeletion } from '../../src/effects/builtin.js';
import { makeFolder, read, writeFiles } from '../support/world.js';
import { makeDesk } from './support.js';

function setUp() {
  const root = makeFolder();
  writeFiles(root, { 'exports/a b.csv': 'a', 'exports/-é.csv': 'b', 'exports/keep.csv': 'c', 'src/main.ts': 'code' });
  return {
    root,
    desk: makeDesk({ effects: [fileDeletion({ root })], allow: { 'data.delete': ['file:exports/**'] } }),
  };
}
const deletion = (...paths: string[]) => ({ type: 'data.delete', paths }) as const;

test('a deletion removes those that were sealed', async () => {
  const { root, desk } = setUp();
  expect(await desk.carryOut(deletion('exports/a b.csv', 'exports/-é.csv'))).toMatchObject({ status: 'witnessed' });
  expect(fs.readdirSync(path.join(root, 'exports'))).toEqual(['keep.csv']);
});

test('a deletion refuses a term that it would ignore', async () => {
  await expect(setUp().desk.prepare({ ...deletion('exports/keep.csv'), extra: { dry_run: true } })).rejects.toThrow(
    'would ignore "extra"',
  );
});

test('a deletion keeps a file that changed after the seal', async () => {
  const { root, desk } = setUp();
  const { id } = await desk.seal(deletion('exports/keep.csv'));
  writeFiles(root, { 'exports/keep.csv': 'd' });
  expect(await desk.commit(id, deletion('exports/keep.csv'))).toMatchObject({ rule: 'CS-SEAL-004' });
  expect(read(root, 'exports/keep.csv')).toBe('d');
});

test('a deletion refuses what is off the list, missing, a folder or behind a link', async () => {
  const { root, desk } = setUp();
  fs.symlinkSync('../src', path.join(root, 'exports/link'));
  fs.mkdirSync(path.join(root, 'exports/folder'));
  const faults = {
    'src/main.ts': 'AT-DEL-001',
    'exports/none': 'no file',
    'exports/folder': 'not a plain file',
    'exports/link/main.ts': 'symbolic link',
  };
  for (const [file, message] of Object.entries(faults))
    await expect(desk.prepare(deletion(file))).rejects.toThrow(message);
});
