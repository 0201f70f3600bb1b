import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { userPolicyFile } from '../../src/platform/state.js';
import { allowsResident, layered } from '../../src/policy/load.js';

test('a release of one kind replaces one of another kind, and leaves the rest', () => {
  const pushed = { remote: 'origin', ref: 'refs/heads/live' };
  const polled = { version_url: 'https://example.com/version' };
  const { effects } = layered(
    { effects: { releases: { a: pushed, b: pushed } } },
    { effects: { releases: { a: polled } } },
  );
  expect(effects.releases).toEqual({ a: polled, b: pushed });
});

test.each([
  [true, Buffer.from('\ufeff[hook]\r\nresident = true\r\n', 'utf16le')],
  [false, '[hook]\nresident = false\n'],
  [false, '[hook\n'],
])('the resident process is allowed (%s) by user policy %#', (isAllowed, content) => {
  fs.mkdirSync(path.dirname(userPolicyFile()), { recursive: true });
  fs.writeFileSync(userPolicyFile(), content);
  expect(allowsResident()).toBe(isAllowed);
});
