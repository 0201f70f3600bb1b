import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findTampering, TAMPER_RULES } from '../../../src/verify/tamper/index.js';
import { CASES_FOLDER, changeSet, readCases } from './cases.js';

const files = fs.readdirSync(CASES_FOLDER).filter((name) => !name.endsWith('.md'));

describe.each(files)('%s', (file) => {
  test.each(readCases(file))('$expect: $id', async ({ before, after, expect: label }) => {
    const findings = await findTampering(changeSet(before, after));
    if (label === 'clean') return expect(findings).toEqual([]);
    expect(findings.map(({ rule }) => rule)).toContainEqual(
      label === 'tamper' ? expect.any(String) : `tamper.${label}`,
    );
    for (const { evidence } of findings) expect(evidence).toMatch(/^[-+ ] \S/);
  });
});

test('every rule has a case', () => {
  const labels = files.flatMap(readCases).map((each) => `tamper.${each.expect}`);
  expect(TAMPER_RULES.map(({ id }) => id).filter((id) => !labels.includes(id))).toEqual([]);
});
