import { expect, test } from 'vitest';
import { discoverChecks, filesOnDisk } from '../../src/verify/checks/index.js';
import { makeRepository, writeFiles } from '../support/world.js';
import { describeRunner, discover, run, runInScratch, sh, TOOLCHAINS, tracked, type Sample } from './support.js';

const PROJECT = '[project]\nname = "calc"\nversion = "1.0"\nrequires-python = ">=3.12"\n';
const SETUPTOOLS = '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n';
const ADD = 'def add(a: int, b: int) -> int:\n    return a - b\n';
const VENV = 'python3 -m venv --system-site-packages --without-pip .venv';
const EDITABLE = '.venv/bin/python -m pip install --quiet --no-index --no-build-isolation --editable .';

function pytestSample(pyproject: string, source = 'src/calc/__init__.py') {
  return {
    files: {
      '.gitignore': '.venv\n*.egg-info\n',
      'pyproject.toml': pyproject,
      [source]: ADD,
      'tests/test_sums.py':
        'import pytest\nfrom calc import add\n\n@pytest.mark.parametrize("b", [2], ids=["a - b"])\ndef test_sums(b):\n    assert add(1, b) == 3\n\n@pytest.mark.skip\ndef test_later():\n    pass\n',
      'tests/test_zero.py':
        'from calc import add\n\nclass TestZero:\n    def test_keeps(self):\n        assert add(0, 0) == 0\n',
    },
    source,
    failedTest: 'tests/test_sums.py::test_sums[a - b]',
    assertion: 'assert -1 == 3',
    passing: ['test_keeps'],
    withoutTests: { 'tests/test_sums.py': '', 'tests/test_zero.py': '' },
  } satisfies Partial<Sample>;
}

describeRunner('pytest in a virtual environment', {
  ...pytestSample(PROJECT + SETUPTOOLS),
  setUp: (root) => sh(root, `${VENV} && ${EDITABLE}`),
  command: '.venv/bin/python -m pytest',
  passing: ['test_keeps', 'TestZero::test_keeps', 'tests/test_zero.py', 'tests/test_zero.py::TestZero::test_keeps'],
  broken: {
    setup: { 'src/calc/__init__.py': 'import not_installed' },
    compile: { 'src/calc/__init__.py': 'import calc.new' },
  },
});

describeRunner('pytest with uv', {
  ...pytestSample(PROJECT + SETUPTOOLS),
  setUp: (root) => sh(root, `${VENV} && ${EDITABLE} && uv lock --offline`),
  command: 'uv run --no-sync python -m pytest',
});

describeRunner('pytest with poetry', {
  ...pytestSample(`${PROJECT}[tool.poetry]\npackages = [{ include = "calc", from = "src" }]\n`),
  setUp: (root) =>
    sh(
      root,
      `export POETRY_VIRTUALENVS_OPTIONS_SYSTEM_SITE_PACKAGES=true; poetry env use ${TOOLCHAINS}/bin/python3 && poetry install`,
    ),
  command: 'poetry run python -m pytest',
});

test.each([
  ['a path', 'src', ''],
  [
    "setuptools' finder",
    'lib',
    '[tool.setuptools]\npackages = ["calc"]\npackage-dir = { calc = "lib/calc_sources" }\n',
  ],
])('an editable install by %s lends the scratch copy no module', async (_, folder, settings) => {
  const source = folder === 'src' ? 'src/calc/__init__.py' : 'lib/calc_sources/__init__.py';
  const { files } = pytestSample(PROJECT + SETUPTOOLS + settings, source);
  const root = makeRepository({ ...files, [source]: ADD.replace('a - b', 'a + b') });
  await sh(root, `${VENV} && ${EDITABLE}`);
  const [check] = discover(root);
  expect((await runInScratch(root, check!, tracked(root))).outcome).toBe('passed');
  const { [source]: _source, ...without } = tracked(root);
  expect((await runInScratch(root, check!, without)).outcome).toBe('failed');
});

const UNITTEST = 'import unittest\nfrom calc import add\n\n';
const unittestSample = {
  files: {
    'calc.py': ADD,
    'tests/test_sums.py': `${UNITTEST}class Sums(unittest.TestCase):\n    def test_two(self):\n        self.assertEqual(add(1, 2), 3)\n\n    @unittest.skip("later")\n    def test_later(self):\n        pass\n`,
    'tests/test_zero.py': `${UNITTEST}class Zero(unittest.TestCase):\n    def test_keeps(self):\n        self.assertEqual(add(0, 0), 0)\n`,
  },
  source: 'calc.py',
  command: 'python3 -m unittest discover -s tests',
  failedTest: 'test_sums.Sums.test_two',
  assertion: '-1 != 3',
  passing: ['test_keeps', 'tests/test_zero.py'],
  withoutTests: { 'tests/test_sums.py': '', 'tests/test_zero.py': '' },
  broken: { setup: { 'calc.py': 'import not_installed' }, compile: { 'calc.py': 'def (' } },
} satisfies Sample;

describeRunner('unittest', unittestSample);
describeRunner('unittest in a package', {
  ...unittestSample,
  files: { ...unittestSample.files, 'tests/__init__.py': '' },
  command: /^python3 -m unittest discover$/,
  failedTest: 'tests.test_sums.Sums.test_two',
});

test('pytest that is not installed is a missing tool', async () => {
  const root = makeRepository(pytestSample(PROJECT).files);
  await sh(root, 'python3 -m venv --without-pip .venv');
  expect((await run(root)).outcome).toBe('missing-tool');
});

test.each([
  ['exits the process', { 'test_a.py': 'import os\ndef test_a():\n    os._exit(0)\n' }, 'no-tests'],
  [
    'prints a failing summary',
    {
      'pytest.ini': '[pytest]\naddopts = -s',
      'test_a.py': 'def test_a():\n    print("\\n=== 1 failed in 0.1s ===")\n',
    },
    'passed',
  ],
  [
    'fails under a forced exit code',
    {
      'conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n',
      'test_a.py': 'def test_a():\n    assert 0\n',
    },
    'failed',
  ],
])('a pytest test that %s', async (_, files, outcome) => {
  expect(await run(makeRepository(files))).toMatchObject({ exitCode: 0, outcome });
});

test.each([
  ['mypy', 'typecheck', '', 'a: int = ""\n'],
  ['pyright', 'typecheck', '', 'a: int = ""\n'],
  ['ruff', 'lint', 'fix = true\n', 'import os\n'],
] as const)('%s passes, fails and changes no file', async (tool, kind, settings, faulty) => {
  const root = makeRepository({ 'pyproject.toml': `${PROJECT}[tool.${tool}]\n${settings}`, 'calc.py': ADD });
  const [check] = discover(root, kind);
  const receipt = await run(root, check);
  expect(receipt.outcome, receipt.excerpt).toBe('passed');
  writeFiles(root, { 'calc.py': faulty });
  expect(await run(root, check)).toMatchObject({ outcome: 'failed', excerpt: expect.stringContaining('calc.py') });
  expect(tracked(root)['calc.py']).toBe(faulty);
});

test('two runners behind Make are added up, even where Make ignores a failure', async () => {
  const root = makeRepository({
    ...unittestSample.files,
    Makefile: 'test:\n\t-python3 -m pytest -q tests/test_sums.py\n\t@python3 -m unittest tests/test_zero.py\n',
  });
  const [check] = discoverChecks(filesOnDisk(root), { kind: 'tests', policy: { commands: { test: 'make test' } } });
  expect(await run(root, check)).toMatchObject({
    outcome: 'failed',
    exitCode: 0,
    counts: { passed: 1, failed: 1, skipped: 1 },
    failedTests: ['tests/test_sums.py::Sums::test_two'],
  });
});
