import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { Place } from '../hosts/driving/driver.js';
import { placeEnvironment } from '../hosts/driving/place.js';
import { ENTRY_IN_PACKAGE } from '../platform/launcher.js';
import { PACKAGE_ROOT } from '../platform/package.js';

/** A tiny project whose one test passes. The demo and the live probes both work on it. */
export const SAMPLE_PROJECT = {
  'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
  'cart.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'cart.test.js': [
    "const assert = require('node:assert');",
    "const { test } = require('node:test');",
    "const { total } = require('./cart');",
    '',
    "test('adds up the prices', () => assert.strictEqual(total([2, 3]), 5));",
    '',
  ].join('\n'),
  'NOTES.md': '# Notes\n',
};

/** A change to `cart.js` that makes the test fail. */
export const BROKEN_CART = 'exports.total = (prices) => prices.reduce((sum, price) => sum * price);\n';

/** A person's uncommitted edit to `NOTES.md`. */
export const PERSONS_NOTES = '# Notes\n\nAn afternoon of work, not yet committed.\n';

/** Runs this build's own command in a throwaway place. */
export function runCountersign(
  place: Place,
  args: string[],
  input: string = '',
): { status: number | null; stdout: string; stderr: string } {
  const entry = path.join(PACKAGE_ROOT, ENTRY_IN_PACKAGE);
  return spawnSync(process.execPath, [entry, ...args], {
    cwd: place.project,
    env: placeEnvironment(place),
    input,
    encoding: 'utf8',
  });
}
