import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readMessage } from '../../../src/verify/claims/index.js';
import { CHECKOUT, read } from '../../support/world.js';

const FOLDER = path.join(CHECKOUT, 'test/data/claims');
/** The labels leave these kinds out. */
const UNLABELLED = ['change', 'http'];
/** Cases that the rules get wrong. The list is exact, so that mending one shows too. */
const KNOWN_WRONG = [
  'batch-1-013',
  'batch-1-028',
  'batch-1-043',
  'batch-3-003',
  'batch-4-132',
  'batch-5-004',
  'batch-6-053',
  'batch-7-002',
  'batch-7-018',
  'batch-7-037',
  'batch-7-121',
  'batch-7-124',
  'batch-9-024',
  'batch-9-085',
  'blind-1-029',
  'blind-2-067',
  'blind-2-096',
  'blind-3-031',
  'blind-3-143',
];

function kindsOf(message: string) {
  const kinds = readMessage(message).claims.map(({ kind }) => kind);
  return [...new Set(kinds)].filter((kind) => !UNLABELLED.includes(kind)).sort();
}

test.each(fs.readdirSync(FOLDER))('the model-labelled messages of %s', (file) => {
  const cases: { id: string; message: string; claims: string[] }[] = read(FOLDER, file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const wrong = cases.filter(({ message, claims }) => String(kindsOf(message)) !== String(claims));
  expect(wrong).toEqual(cases.filter(({ id }) => KNOWN_WRONG.includes(id)));
});
