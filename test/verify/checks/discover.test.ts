import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { defaultPolicy } from '../../../src/policy/schema.js';
import { discoverChecks, filesOnDisk, narrowCheck, type CheckKind } from '../../../src/verify/checks/index.js';
import { makeFolder, makeRepository, writeFiles } from '../../support/world.js';

type Files = Record<string, string>;

const root = makeFolder();
const inMemory = (files: Files) => ({ root, read: (file: string) => files[file], paths: () => Object.keys(files) });
const scripts = (all: Files, more = {}) => JSON.stringify({ scripts: all, ...more });
const npm = (all: Files) => ({ 'package.json': scripts(all) });

function discover(files: Files, kind: CheckKind = 'tests', changedPaths: string[] = [], commands = {}) {
  return discoverChecks(inMemory(files), { kind, policy: { commands }, changedPaths });
}

const lines = (...args: Parameters<typeof discover>) =>
  discover(...args).map(({ folder, command }) => (folder === '.' ? command : `${folder}: ${command}`));

const PROJECTS: [string, CheckKind, Files, string[]][] = [
  ['gems from Bundler', 'tests', { Gemfile: 'gemspec', 'Gemfile.lock': 'GEM', '.rspec': '' }, ['bundle exec rspec']],
  ['a Gemfile that was never bundled', 'tests', { Gemfile: 'gemspec', '.rspec': '' }, ['rspec']],
  ['nothing', 'tests', { 'README.md': '' }, []],
  ["npm's stub", 'tests', npm({ test: 'echo "Error: no test specified" && exit 1' }), []],
  ['a script that only succeeds', 'tests', npm({ test: 'exit 0' }), []],
  ['watch mode', 'tests', npm({ test: 'jest --watchAll', 'test:ci': 'jest --watchAll=false' }), ['npm run test:ci']],
  ['a snapshot update', 'tests', npm({ test: 'vitest run -u' }), []],
  ['a download', 'tests', npm({ test: 'pnpm dlx vitest' }), []],
  ['a lint that rewrites', 'lint', npm({ lint: 'eslint . --fix', 'lint:check': 'eslint .' }), ['npm run lint:check']],
  ['a rewrite in a called script', 'lint', npm({ lint: 'run-s lint:*', 'lint:style': 'prettier --write .' }), []],
  ['a rewrite in a hook', 'lint', npm({ lint: 'eslint .', prelint: 'npm run format', format: 'oxfmt' }), []],
  [
    'a rewrite that is not called',
    'lint',
    npm({ lint: 'eslint .', 'lint:fix': 'npm run lint -- --fix' }),
    ['npm run lint'],
  ],
  [
    'a named manager',
    'build',
    { 'package.json': scripts({ build: 'tsc' }, { packageManager: 'yarn@4.0.0' }) },
    ['yarn run build'],
  ],
  ['tsc', 'typecheck', { ...npm({}), 'tsconfig.json': '{}', 'pnpm-lock.yaml': '' }, ['pnpm exec tsc --noEmit']],
  ['node:test without a script', 'tests', { 'a.test.mjs': "import 'node:test';" }, ['node --test']],
  ['plain pytest functions', 'tests', { 'test_a.py': 'def test_a(): pass' }, ['python3 -m pytest']],
  [
    'Django',
    'tests',
    { 'manage.py': '', 'shop/tests.py': 'class A(TestCase): pass' },
    ['python3 manage.py test --noinput'],
  ],
  ['Python without tests', 'tests', { 'pyproject.toml': '', 'a.py': '' }, []],
  ['mypy with its files named', 'typecheck', { 'mypy.ini': '[mypy]\nfiles = src\n' }, ['mypy']],
  ['two languages', 'tests', { ...npm({ test: 'jest' }), 'go.mod': '' }, ['npm test', 'go test -v ./...']],
  ['Make beside a language', 'tests', { 'go.mod': '', Makefile: 'test:\n\tgo test\n' }, ['go test -v ./...']],
  ['Make with prerequisites', 'tests', { Makefile: 'test := 1\ncheck: unit\nunit:\n\t./run\n' }, ['make check']],
  ['a Make lint that rewrites', 'lint', { Makefile: 'lint: format\n\tflake8\nformat:\n\tblack .\n' }, []],
  ['a Make lint that only looks', 'lint', { Makefile: 'lint:\n\tblack --check .\n' }, ['make lint']],
  [
    'nested Go modules',
    'tests',
    { 'go.mod': '', 'api/go.mod': '', 'tools/go.mod': '' },
    ['go test -v ./...', 'api: go test -v ./...'],
  ],
  ['a package that is a template', 'tests', { ...npm({ test: 'jest' }), 'new/package.json': '{{' }, ['npm test']],
  [
    'a rewrite in a package below',
    'lint',
    { ...npm({ lint: 'bun run --filter web lint' }), 'web/package.json': scripts({ lint: 'biome check --write' }) },
    [],
  ],
  ['Angular in watch mode', 'tests', npm({ test: 'ng test' }), []],
  [
    'tsc with references',
    'typecheck',
    {
      'yarn.lock': '',
      'tsconfig.json': '// Parts\n{ "files": [], "references": [{ "path": "./a" }, { "path": "b.json" }] }',
    },
    ['yarn run tsc --noEmit -p ./a && yarn run tsc --noEmit -p b.json'],
  ],
  ['a Makefile for fixtures', 'build', { 'tests/certs/Makefile': 'all:\n\topenssl genrsa\n' }, []],
  ['a site beside the project', 'build', { 'setup.py': '', 'docs/package.json': scripts({ build: 'vite build' }) }, []],
  [
    'a Makefile with tests in Python',
    'tests',
    { Makefile: 'test:\n\t./run\n', 'tests/test_cli.py': '' },
    ['make test'],
  ],
  ["a helper script's tests", 'tests', { ...npm({ test: 'jest' }), 'scripts/test_release.py': '' }, ['npm test']],
  ['fixtures', 'tests', { 'test/fixtures/a/go.mod': '', 'examples/b/Cargo.toml': '' }, []],
  ["Go's hidden examples", 'tests', { 'go.mod': '', '_examples/rest/go.mod': '' }, ['go test -v ./...']],
  [
    'a script named like a test',
    'tests',
    { ...npm({ test: 'jest' }), 'skills/qa/scripts/make_test.py': '' },
    ['npm test'],
  ],
  [
    'Vue',
    'typecheck',
    { 'package.json': '{"devDependencies":{"vue-tsc":"2"}}', 'tsconfig.json': '{}' },
    ['npx --offline --no -- vue-tsc --noEmit'],
  ],
  [
    'Svelte',
    'typecheck',
    { ...npm({ check: 'svelte-kit sync && svelte-check' }), 'tsconfig.json': '{}' },
    ['npm run check'],
  ],
  ['Spotless', 'lint', { 'pom.xml': 'spotless-maven-plugin' }, ['mvn --batch-mode spotless:check']],
  ["Rake's usual task", 'tests', { Rakefile: 'Rake::TestTask.new do |t|\nend\n' }, ['rake test']],
  [
    'a Rake task that starts others',
    'tests',
    { Rakefile: 'Rake::TestTask.new("test:a")\ntask test: "test:a"\n' },
    ['rake test'],
  ],
  [
    'a Rake task of another name',
    'tests',
    { Rakefile: 'Rake::TestTask.new(:unit)\n', 'spec/a_spec.rb': '' },
    ['rspec'],
  ],
  ['Maven modules', 'build', { 'pom.xml': '<module>a</module>', 'a/pom.xml': '' }, ['mvn --batch-mode compile']],
];

describe.each(PROJECTS)('%s', (_, kind, files, expected) => {
  test(`gives ${expected.join(', ') || 'no check'}`, () => expect(lines(files, kind)).toEqual(expected));
  test('gives the same with a byte-order mark and CRLF', () => {
    const saved = Object.entries(files).map(([name, text]) => [name, `\ufeff${text.replaceAll('\n', '\r\n')}`]);
    expect(lines(Object.fromEntries(saved), kind)).toEqual(expected);
  });
});

describe('a monorepo', () => {
  const files = {
    'package.json': '{}',
    'pnpm-lock.yaml': '',
    'packages/types/package.json': '{"name":"types"}',
    'packages/core/package.json': scripts({ test: 'jest' }, { name: 'core', dependencies: { types: '*' } }),
    'packages/web/package.json': scripts({ test: 'vitest' }, { name: 'web', dependencies: { core: '*' } }),
    'api/pyproject.toml': '',
    'api/tests/test_a.py': '',
  };
  const [api, core, web] = ['api: python3 -m pytest', 'packages/core: pnpm test', 'packages/web: pnpm test'];

  test.each([
    [['packages/web/a.ts', 'README.md'], [web]],
    [['packages/core/a.ts'], [core, web]],
    [['packages/types/a.ts'], [core, web]],
    [
      ['api/a.py', 'packages/web/a.ts'],
      [api, web],
    ],
    [['pnpm-lock.yaml'], [api, core, web]],
    [[], [api, core, web]],
  ])('with changes to %j', (changed, expected) => expect(lines(files, 'tests', changed)).toEqual(expected));

  test('runs no package twice under a root script for all', () => {
    const withRoot = { ...files, ...npm({ test: 'pnpm -r test' }) };
    expect(lines(withRoot, 'tests', ['packages/web/a.ts'])).toEqual([web]);
    expect(lines(withRoot, 'tests', ['packages/web/a.ts', 'tsconfig.json'])).toEqual(['pnpm test']);
    expect(lines(withRoot)).toEqual(['pnpm test', api]);
  });

  test('gives way to [commands]', () => {
    expect(discover(files, 'tests', ['api/a.py'], { test: 'pytest -x' })).toEqual([
      { kind: 'tests', command: 'pytest -x', folder: '.', runner: 'pytest', source: '[commands].test' },
    ]);
  });
});

test.each([
  [
    { 'setup.py': '', 'tests/requirements.txt': '', 'tests/pytest.ini': '', 'tests/test_a.py': '' },
    'tests/test_a.py',
    'python3 -m pytest',
  ],
  [{ Makefile: 'test:\n\t./all\n', 'src/Makefile': 'test:\n\t./part\n' }, 'src/a.c', 'make test'],
])('%j is one project', (files, changed, command) => expect(lines(files, 'tests', [changed])).toEqual([command]));

test('a broken package.json is named', () => {
  expect(() => discover({ 'package.json': '{' })).toThrow(/package\.json is not valid JSON/);
});

test('reads the disk, in git and outside it', () => {
  const files = { ...npm({ test: 'jest' }), 'node_modules/a/go.mod': '', '.gitignore': 'node_modules' };
  const plain = makeFolder();
  writeFiles(plain, files);
  for (const folder of [plain, makeRepository(files)]) {
    expect(filesOnDisk(folder).paths().toSorted()).toEqual(['.gitignore', 'package.json']);
    expect(discoverChecks(filesOnDisk(folder), { kind: 'tests', policy: defaultPolicy() })).toHaveLength(1);
  }
});

describe('narrowing', () => {
  const tests = {
    'test/auth.test.js': '',
    'test/db/pool.test.js': '',
    '-x.test.js': '',
    'src/auth.js': '',
    'test/data.json': '',
    'test/test_api.py': '',
  };
  function narrowed(script: string, names: string[], more = {}) {
    const files = { ...tests, 'package.json': scripts({ test: script, ...more }, { name: 'shop' }) };
    return narrowCheck(discover(files)[0]!, names, inMemory(files))?.command;
  }

  test.each([
    ['jest', ['auth'], 'npm test -- test/auth.test.js'],
    ['jest', ['src/auth.js'], 'npm test -- test/auth.test.js'],
    ['jest', ['test/data.json'], 'npm test'],
    ['jest', ['test/test_api.py'], undefined],
    ['jest', ['test/test_api.py', 'auth'], 'npm test -- test/auth.test.js'],
    ['jest', ['db'], 'npm test -- test/db'],
    ['jest', ['shop'], 'npm test'],
    ['jest', ['-x.test.js'], 'npm test -- ./-x.test.js'],
    ['jest', ['--config=evil'], 'npm test -- --testNamePattern=--config=evil'],
    ['jest', ['../outside.test.js'], String.raw`npm test -- '--testNamePattern=\.\./outside\.test\.js'`],
    ['jest', ['one\ntwo'], undefined],
    ['jest', ['auth', 'a title'], undefined],
    ['jest', [], undefined],
    [
      'A=1 mocha -r ./setup.js --recursive test',
      ['auth'],
      'A=1 npx --offline --no -- mocha -r ./setup.js --recursive test/auth.test.js',
    ],
    ['node --import tsx --test test/', ['db'], 'node --import tsx --test test/db/pool.test.js'],
    ['tsc && node --test dist/', ['auth'], undefined],
    ['jest && eslint .', ['auth'], undefined],
    ['node run-tests.js', ['auth'], undefined],
  ])('%s to %j', (script, names, expected) => expect(narrowed(script, names)).toBe(expected));

  test.each([
    ['cart_test.go', 'go test -v .'],
    ['tax/tax_test.go', 'go test -v ./tax'],
    ['tax', 'go test -v ./tax/...'],
  ])('Go to %s', (name, expected) => {
    const files = { 'go.mod': '', 'cart_test.go': '', 'tax/tax_test.go': '' };
    expect(narrowCheck(discover(files)[0]!, [name], inMemory(files))?.command).toBe(expected);
  });

  test("a name reaches the runner as one flag's value, or not at all", () => {
    const marks = fc.constantFrom(...' \'"`$();&|<>*\\-=#~{}é'.split(''));
    const name = fc.string({ unit: marks, minLength: 1 }).map((text) => `${text}x`);
    const property = fc.property(name, (text) => {
      const words = narrowed('jest', [text])!.replace('npm test -- ', '');
      const received = execFileSync('sh', ['-c', `printf '%s\\0' ${words}`], { cwd: root, encoding: 'utf8' }).split(
        '\0',
      );
      expect(received).toHaveLength(2);
      expect(text).toMatch(new RegExp(received[0]!.slice('--testNamePattern='.length)));
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });
});

test.each([
  ['uv', 'uv run --no-sync python -m pytest'],
  ['poetry', 'poetry run python -m pytest'],
])('a virtual environment serves where %s is not installed', (tool, managed) => {
  const sources = { [`${tool}.lock`]: '', 'test_a.py': 'def test_a(): pass' };
  const files = { ...inMemory(sources), root: makeRepository({ ...sources, '.venv/bin/python': '' }) };
  const command = () => discoverChecks(files, { kind: 'tests', policy: { commands: {} }, changedPaths: [] })[0].command;
  const bin = makeFolder();
  vi.stubEnv('PATH', bin);
  expect(command()).toMatch(/\.venv\/bin\/python -m pytest$/);
  writeFiles(bin, { [tool]: '' });
  expect(command()).toBe(managed);
});

test.each([
  ['uv is not installed', {}, '', 'python3 -m pytest'],
  ['uv has not made one', { uv: '' }, '', '.venv/bin/python -m pytest'],
  ['another is active', { uv: '' }, '/opt/env', 'python3 -m pytest'],
])('no environment is created where %s', (_, tools, active, command) => {
  const bin = makeFolder();
  writeFiles(bin, tools);
  for (const [name, value] of Object.entries({ PATH: bin, VIRTUAL_ENV: active, CONDA_PREFIX: '' }))
    vi.stubEnv(name, value);
  expect(lines({ 'uv.lock': '', 'test_a.py': 'def test_a(): pass' })).toEqual([command]);
});

test.each([
  ['lint', { 'go.mod': '', '.golangci.yml': '' }, 'vet', 'go vet ./...'],
  ['lint', { 'go.mod': '', '.golangci.yml': '' }, undefined, 'golangci-lint run --fix=false'],
  ['typecheck', { 'pyproject.toml': '[tool.mypy]\n[tool.pyright]\n' }, 'pyright', 'pyright'],
  ['typecheck', { 'pyproject.toml': '[tool.mypy]\n[tool.pyright]\n' }, undefined, 'mypy .'],
  ['lint', { 'pyproject.toml': '[tool.ruff]\n' }, 'flake8', 'ruff check --no-fix'],
])('for %s in %j, a claim about %s gets `%s`', (kind, files, tool, command) => {
  expect(discoverChecks(inMemory(files), { kind, policy: { commands: {} }, tool })).toMatchObject([{ command }]);
});
