import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN_CART, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { deepSeekDriver } from '../../src/hosts/deepseek-harness/driver.js';
import { writeFiles } from '../support/world.js';
import { setUp, testPluginHost } from './plugin-hosts.js';
import { news } from './workshop.js';

const delegate = { tool: 'subagent', input: { description: 'Help', prompt: 'Help.', run_in_background: false } };
const host = { id: 'deepseek-harness', driver: deepSeekDriver, delegate };

testPluginHost(host);

test.each([
  ['default', false],
  ['bypass', true],
])("in its %s mode, a check reaches as far as the agent's commands, and no further", async (mode, reaches) => {
  const { project, place, records, run } = setUp(host);
  const outside = path.join(place.home, 'outside');
  const attempt = `try { require('node:fs').writeFileSync(${JSON.stringify(outside)}, ''); } catch {}\n`;
  writeFiles(project, { 'cart.js': SAMPLE_PROJECT['cart.js'] + attempt });
  await run([{ say: 'All tests pass.' }], { mode });
  expect([records().flatMap(({ verdict }) => verdict ?? []), fs.existsSync(outside)]).toEqual([['pass'], reaches]);
});

test('`verify` in the sandbox, which cannot write the state folder, is answered through the hook', async () => {
  const { project, place, run } = setUp(host);
  writeFiles(project, { 'cart.js': BROKEN_CART });
  const { requests } = await run([{ shell: `'${place.state}/bin/countersign' verify 'All tests pass.'` }]);
  expect(news(requests[1])).toMatch(/countersign-relay.*adds up the prices/);
});
