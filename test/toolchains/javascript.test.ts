import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesOnDisk, narrowCheck } from '../../src/verify/checks/index.js';
import { makeRepository, writeFiles } from '../support/world.js';
import {
  describeRunner,
  discover,
  install,
  run,
  runInScratch,
  sh,
  TOOLCHAINS,
  tracked,
  type Sample,
} from './support.js';

const IGNORED = { '.gitignore': 'node_modules\n.pnp.*\n.yarn\n' };
const json = JSON.stringify;

/** `head` imports the runner, and `equal` spells an assertion. */
function sample(script: string, head: string, equal: (actual: string, expected: number) => string, extension = 'js') {
  const load = extension === 'mjs' ? "import add from '../add.js';" : "const add = require('../add.js');";
  const [sums, zero] = [`test/sums.test.${extension}`, `test/zero.test.${extension}`];
  const third = extension === 'mjs' ? "import 'not-installed';" : "require('not-installed');";
  return {
    files: {
      ...IGNORED,
      'package.json': json({ name: 'sample', scripts: { test: script } }),
      'add.js': 'module.exports = (a, b) => a - b;\n',
      [sums]: `${head}\n${load}\ndescribe('add', () => { it('sums two', () => { ${equal('add(1, 2)', 3)} }); it.skip('later', () => {}); });\n`,
      [zero]: `${head}\n${load}\nit('keeps (zero)', () => { ${equal('add(0, 0)', 0)} });\n`,
    },
    source: 'add.js',
    command: 'npm test',
    passing: ['keeps (zero)', zero],
    withoutTests: { [sums]: null, [zero]: null },
    broken: { setup: { [sums]: third }, compile: { 'add.js': 'module.exports = (;' } },
  } satisfies Partial<Sample>;
}

const assert = (actual: string, expected: number) => `require('node:assert').strictEqual(${actual}, ${expected});`;
const toBe = (actual: string, expected: number) => `expect(${actual}).toBe(${expected});`;
const NODE_TEST = "const { describe, it } = require('node:test');";

for (const script of ['node --test', 'node --test --test-reporter=spec test/*.test.js']) {
  describeRunner(script, {
    ...sample(script, NODE_TEST, assert),
    failedTest: script.includes('spec') ? 'test/sums.test.js > sums two' : 'test/sums.test.js > add > sums two',
    assertion: '-1 !== 3',
    withoutTests: { 'test/sums.test.js': NODE_TEST, 'test/zero.test.js': '' },
  });
}

describeRunner('vitest', {
  ...sample('vitest', "import { describe, expect, it } from 'vitest';", toBe, 'mjs'),
  setUp: (root) => install(root, 'vitest'),
  failedTest: 'test/sums.test.mjs > add > sums two',
  assertion: 'expected -1 to be 3',
});

describeRunner('jest', {
  ...sample('jest --runInBand', '', toBe),
  setUp: (root) => install(root, 'jest'),
  failedTest: 'test/sums.test.js > add › sums two',
  assertion: 'Received: -1',
});

describeRunner('mocha', {
  ...sample("mocha --timeout 9000 'test/*.test.js'", '', assert),
  setUp: (root) => install(root, 'mocha'),
  failedTest: 'add > sums two',
  assertion: '-1 !== 3',
});

describeRunner('bun', {
  ...sample('bun test', "const { describe, expect, it } = require('bun:test');", toBe),
  setUp: (root) =>
    writeFiles(root, { 'bun.lock': '', 'node_modules/.keep': '', 'bunfig.toml': '[install]\nauto = "disable"\n' }),
  command: 'bun run test',
  failedTest: 'test/sums.test.js > add > sums two',
  assertion: 'Received: -1',
});

for (const script of ['ava', 'ava --tap']) {
  const head =
    "const test = require('ava'); let t; const describe = (_, body) => body();\nconst it = (title, body) => test(title, (context) => { t = context; body(); }); it.skip = test.skip;";
  describeRunner(script, {
    ...sample(script, head, (actual, expected) => `t.is(${actual}, ${expected}, 'wrong sum');`),
    setUp: (root) => install(root, 'ava'),
    failedTest: 'sums › sums two',
    assertion: 'wrong sum',
    ...(script !== 'ava' && {
      passing: [],
      broken: {},
      withoutTests: { 'test/zero.test.js': null, 'test/sums.test.js': "require('ava').skip('later', () => {});" },
    }),
  });
}

const BERRY = path.join(TOOLCHAINS, 'node/node_modules/berry/bin/yarn.js');

describe.each([
  { name: 'npm', version: '*', setUp: 'npm install --no-audit', files: {} },
  {
    name: 'pnpm',
    version: 'workspace:*',
    setUp: 'pnpm install --offline',
    files: { 'pnpm-workspace.yaml': 'packages: [packages/*]' },
  },
  { name: 'yarn', version: '1.0.0', setUp: 'yarn install --offline', files: {} },
  {
    name: 'yarn',
    version: 'workspace:*',
    setUp: 'yarn install --no-immutable',
    files: { '.yarnrc.yml': `yarnPath: ${BERRY}\nenableNetwork: false\nenableTelemetry: false`, 'yarn.lock': '' },
  },
  { name: 'bun', version: 'workspace:*', setUp: 'bun install', files: {} },
])('a workspace of $name, installed by $setUp', ({ name, version, setUp, files }) => {
  const manifest = (name: string, more = {}) =>
    json({ name, version: '1.0.0', scripts: { test: 'node --test' }, ...more });
  const sources = {
    ...IGNORED,
    ...files,
    'package.json': json({ private: true, workspaces: ['packages/*'] }),
    'vendor/one/package.json': json({ name: 'one', version: '1.0.0' }),
    'vendor/one/index.js': 'module.exports = 1;',
    'packages/math/package.json': manifest('@sample/math', { scripts: {} }),
    'packages/math/index.js': 'module.exports = (a, b) => a + b;',
    'packages/other/package.json': manifest('other'),
    'packages/app/package.json': manifest('app', {
      dependencies: { '@sample/math': version, one: 'file:../../vendor/one' },
    }),
    'packages/app/app.test.js': `${NODE_TEST} it('sums', () => { ${assert("require('@sample/math')(require('one'), 2)", 3)} });`,
  };

  test('checks the packages that a change affects, and the scratch copy uses its own', async () => {
    const root = makeRepository(sources, 'work space');
    await sh(root, setUp);
    const checks = discover(root, 'tests', ['packages/math/index.js']);
    const check = checks.find(({ folder }) => folder === 'packages/app')!;
    expect(checks.map(({ command, folder }) => [command.split(' ')[0], folder])).toEqual([[name, 'packages/app']]);
    expect(await run(root, check)).toMatchObject({ outcome: 'passed', counts: { passed: 1 } });

    const old = await runInScratch(root, check, {
      ...tracked(root),
      'packages/math/index.js': 'module.exports = () => 0;',
    });
    expect(old, old.excerpt).toMatchObject({ outcome: 'failed', failedTests: ['app.test.js > sums'] });

    expect((await run(root, narrowCheck(check, ['sums'], filesOnDisk(root)))).outcome).toBe('passed');
    const hostile = narrowCheck(check, [`x"; touch made; '$(touch made) \`touch made\``], filesOnDisk(root))!;
    expect((await run(root, hostile)).outcome).toBe('no-tests');
    expect(fs.existsSync(path.join(root, 'packages/app/made'))).toBe(false);

    writeFiles(root, {
      'packages/app/package.json': sources['packages/app/package.json'].replace('node --test', 'no-such-runner'),
    });
    const missing = await run(root, discover(root, 'tests', ['packages/app/package.json'])[0]);
    expect(missing.outcome, missing.excerpt).toBe('missing-tool');
  });
});

test("reads every package's summary behind pnpm's prefixes", async () => {
  const part = (name: string, sum: number) => ({
    [`${name}/package.json`]: json({ name, scripts: { test: 'node --test' } }),
    [`${name}/a.test.js`]: `${NODE_TEST} it('${name}', () => { ${assert('1 + 2', sum)} });`,
  });
  const root = makeRepository({
    'package.json': json({ scripts: { test: 'pnpm -r --no-bail test || true' } }),
    'pnpm-workspace.yaml': 'packages: [good, bad]',
    ...part('good', 3),
    ...part('bad', 4),
  });
  expect(await run(root)).toMatchObject({ outcome: 'failed', exitCode: 0, counts: { passed: 1, failed: 1 } });
});

test('tsc passes, fails, and is not downloaded where it is missing', async () => {
  const root = makeRepository({
    ...IGNORED,
    'package.json': '{}',
    'tsconfig.json': '{}',
    'a.ts': 'export const a: number = 1;',
  });
  const [check] = discover(root, 'typecheck');
  const missing = await run(root, check);
  expect(missing.outcome, missing.excerpt).toBe('missing-tool');
  install(root, 'typescript', 'tsc');
  expect((await run(root, check)).outcome).toBe('passed');
  writeFiles(root, { 'a.ts': 'export const a: number = "";' });
  expect(await run(root, check)).toMatchObject({ outcome: 'failed', excerpt: expect.stringContaining('TS2322') });
});
