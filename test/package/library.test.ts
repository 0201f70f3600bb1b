import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { blocksIn, makeExampleProject } from '../support/docs.js';
import { CHECKOUT, makeFolder, read, writeFiles } from '../support/world.js';

const inFolder = fs.readdirSync(path.join(CHECKOUT, 'examples')).filter((name) => name.endsWith('.ts'));
const EXAMPLES = [
  ...blocksIn('ts').filter(({ text }) => text.includes("from 'countersign'")),
  ...inFolder.map((name) => ({ name, text: read(CHECKOUT, `examples/${name}`) })),
].map((example) => ({ ...example, file: example.name.replace(/\W+/g, '-') }));

const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    lib: ['es2022'],
    module: 'nodenext',
    types: ['node'],
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: false,
  },
};

let consumer: string;
let compiled: { status: number | null; stdout: string };

// A project outside the checkout, with the packed tarball, the compiler and Node's types, and nothing else.
beforeAll(() => {
  consumer = makeFolder('consumer');
  writeFiles(consumer, {
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify(TSCONFIG),
    ...Object.fromEntries(EXAMPLES.map(({ file, text }) => [`${file}.ts`, text])),
  });
  // npm needs the real home, for its registry and its cache.
  const env = { ...process.env, HOME: os.userInfo().homedir };
  const npm = (cwd: string, ...args: string[]) => execFileSync('npm', args, { cwd, env, encoding: 'utf8' }).trim();
  const tarball = npm(CHECKOUT, 'pack', '--silent', '--pack-destination', consumer).split('\n').at(-1);
  const { devDependencies } = JSON.parse(read(CHECKOUT, 'package.json'));
  const tools = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  npm(consumer, 'install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`, ...tools);
  compiled = spawnSync(path.join(consumer, 'node_modules/.bin/tsc'), { cwd: consumer, encoding: 'utf8' });
});

test('the types and every example compile, strictly', () => {
  expect(EXAMPLES.length).toBeGreaterThan(inFolder.length);
  expect(compiled).toMatchObject({ stdout: '', status: 0 });
});

test.each(EXAMPLES)('$name runs, and prints what its comments say', ({ file, text }) => {
  const options = { cwd: makeExampleProject(), encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(consumer, `${file}.js`)], options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const promised = Array.from(text.matchAll(/console\.log\(.*\); \/\/ (.+)/g), ([, line]) => line);
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(promised));
});
