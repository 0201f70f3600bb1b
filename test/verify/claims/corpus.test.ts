import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readMessage } from '../../../src/verify/claims/index.js';
import { CHECKOUT, readJsonl } from '../../support/world.js';

const FOLDER = path.join(CHECKOUT, 'test/data/claims');
/** The labels leave these kinds out. */
const UNLABELLED = ['change', 'http'];

function kindsOf(message: string) {
  const kinds = readMessage(message).claims.map(({ kind }) => kind);
  return [...new Set(kinds)].filter((kind) => !UNLABELLED.includes(kind)).sort();
}

test.each(fs.readdirSync(FOLDER))('the model-labelled messages of %s', (file) => {
  const cases: { message: string; claims: string[]; knownWrong?: true }[] = readJsonl(FOLDER, file);
  const wrong = cases.filter(({ message, claims }) => String(kindsOf(message)) !== String(claims));
  // Exactly those, so that mending one shows too.
  expect(wrong).toEqual(cases.filter(({ knownWrong }) => knownWrong));
});
