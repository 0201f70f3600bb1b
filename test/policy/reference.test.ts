import { Ajv } from 'ajv';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generate/reference.js';
import { STARTER_POLICY } from '../../src/policy/starter.js';
import { catalogue } from '../../src/report/catalogue.js';
import { CHECKOUT, read } from '../support/world.js';

const schema = JSON.parse(read(CHECKOUT, 'schema/countersign.schema.json'));

test.each(Object.entries(generatedFiles()))('%s is current (npm run generate)', (file, content) => {
  expect(read(CHECKOUT, file)).toBe(content);
});

test('no two rules share an id', () => {
  const ids = catalogue().map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

test('the JSON Schema accepts a full policy and refuses an unknown key', () => {
  const validate = new Ajv().compile(schema);
  expect(validate(parse(STARTER_POLICY.replace(/^# /gm, '')))).toBe(true);
  expect(validate(parse('[undo]\nkeep = 3'))).toBe(false);
});

test('the manual names every key', () => {
  const manual = read(CHECKOUT, 'docs/policy.md');
  const keys = Object.values<{ items?: { properties: object }; properties: object }>(schema.properties).flatMap(
    (table) => Object.keys((table.items ?? table).properties ?? {}),
  );
  expect(keys.filter((key) => !manual.includes(`\`${key}`))).toEqual([]);
});
