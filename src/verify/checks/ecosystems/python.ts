import path from 'node:path';
import { findOnPath } from '../../../platform/launcher.js';
import type { Ecosystem, Found, Runner } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { isAside, isSample, isSupporting } from '../layout.js';
import { pathArgument, programAt, quote, WINDOWS, withPaths } from '../words.js';
import { redirectImports, VIRTUAL_ENVIRONMENTS } from './python-scratch.js';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'manage.py'];
const TEST_FILE = /(^|\/)(test_[^/]*|tests|[^/]*_test)\.py$/;
/** Enough to tell how a project's tests are written. */
const SAMPLED_TESTS = 10;
const IDENTIFIER = /^\w[\w.-]*(\[[\w.-]*\])?$/;

/** Each tool with the files that configure it: files of its own, or a section of a shared one. */
const TOOLS = {
  pytest: { files: ['pytest.ini', '.pytest.ini', 'pytest.toml', 'conftest.py'], section: /pytest/ },
  mypy: { files: ['mypy.ini', '.mypy.ini'], section: /^\[(tool\.)?mypy\]/m },
  pyright: { files: ['pyrightconfig.json'], section: /^\[tool\.pyright\]/m },
  ruff: { files: ['ruff.toml', '.ruff.toml'], section: /^\[tool\.ruff[\].]/m },
  flake8: { files: ['.flake8'], section: /^\[flake8\]/m },
};
type Tool = keyof typeof TOOLS;
/** In order of preference. */
const ANALYSERS: Record<'build' | 'lint' | 'typecheck', Tool[]> = {
  build: [],
  lint: ['ruff', 'flake8'],
  typecheck: ['mypy', 'pyright'],
};
const SHARED_SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];

const pytest: Runner = {
  name: 'pytest',
  invocation: /pytest/,
  select: (args, { paths, names }) => {
    // `-k` takes an expression, in which `Class::test` and `Class.test` are two conditions.
    const conditions = names.map((name) => name.split(/::|\.(?![^[]*\])/));
    if (!conditions.flat().every((word) => IDENTIFIER.test(word))) return undefined;
    const expression = conditions.map((words) => words.join(' and ')).join(' or ');
    return [...withPaths(args, paths), ...(expression ? ['-k', quote(expression)] : [])];
  },
};

const unittest: Runner = {
  name: 'unittest',
  invocation: /-m unittest/,
  select: (args, { paths, names }, folder) => {
    if (!names.every((name) => IDENTIFIER.test(name))) return undefined;
    const filters = names.flatMap((name) => ['-k', quote(name)]);
    const [only, ...others] = paths;
    if (only === undefined) return [...args, ...filters];
    if (others.length > 0)
      return paths.every((each) => folder.has(each)) ? [...paths.map(pathArgument), ...filters] : undefined;
    const { dir, base } = path.posix.parse(only);
    return [
      ...(folder.has(only) ? discovery(dir || '.', base, folder) : discovery(only, undefined, folder)),
      ...filters,
    ];
  },
};

export const python: Ecosystem = {
  manifests: [...MANIFESTS, 'requirements.txt'],
  find: (folder, kind, preferredTool) => {
    if (kind === 'tests') return findTests(folder);
    const candidates = ANALYSERS[kind].filter((tool) => settingsOf(tool, folder) !== undefined);
    const tool = candidates.find((each) => each === preferredTool) ?? candidates[0];
    return tool && analysisBy(tool, folder);
  },
  sources: /\.py$/,
  runners: [pytest, unittest],
  scratch: { link: VIRTUAL_ENVIRONMENTS, prepare: redirectImports },
};

function findTests(folder: Folder): Found | undefined {
  if (folder.path !== '.' && (!folder.has(...python.manifests) || isSupporting(folder.path))) return undefined;
  const tests = ownTests(folder);
  const [first] = tests;
  const settings = settingsOf('pytest', folder);
  // A folder that only holds other projects has no tests of its own.
  if (first === undefined && !(settings && folder.projects(MANIFESTS).length <= 1)) return undefined;

  const source = settings ?? first ?? '';
  const interpreter = program('python', folder);
  const needsPytest = (file: string): boolean =>
    !/\b(unittest|TestCase)\b/.test(folder.text(file)) || /\bpytest\b|^(async )?def test_/m.test(folder.text(file));
  const folders = [...new Set(tests.map((file) => startOfDiscovery(file, folder)))];
  if (!settings && folder.has('manage.py'))
    return { command: `${interpreter} manage.py test --noinput`, source: 'manage.py' };
  if (settings || tests.slice(0, SAMPLED_TESTS).some(needsPytest) || folders.length > 1) {
    return { command: `${interpreter} -m pytest`, source };
  }
  const pattern = tests.some((file) => file.endsWith('_test.py')) ? '*test*.py' : undefined;
  return { command: [interpreter, '-m unittest', ...discovery(folders[0] ?? '.', pattern, folder)].join(' '), source };
}

/** Test files that belong to no project further down. */
function ownTests(folder: Folder): string[] {
  const nested = folder
    .projects(MANIFESTS)
    .flatMap((project) => (isSupporting(project.path) ? [] : `${folder.to(project.path)}/`));
  const isOwn = (file: string): boolean => !isSample(file) && !nested.some((prefix) => file.startsWith(prefix));
  const tests = folder.paths().filter((file) => TEST_FILE.test(file) && isOwn(file));
  // Tests of a helper script do not make a project in another language a Python one.
  return folder.has(...python.manifests)
    ? tests
    : tests.filter((file) => !isAside(file) && !file.includes('/scripts/'));
}

/** Discovery descends only into packages, so it has to start at the first folder above a test that is not one. */
function startOfDiscovery(file: string, folder: Folder): string {
  let start = path.posix.dirname(file);
  while (start !== '.' && folder.has(`${start}/__init__.py`)) start = path.posix.dirname(start);
  return start;
}

function discovery(start: string, pattern: string | undefined, folder: Folder): string[] {
  const top = startOfDiscovery(`${start}/test.py`, folder);
  return [
    'discover',
    ...(start === '.' ? [] : ['-s', pathArgument(start)]),
    ...(top === start ? [] : ['-t', pathArgument(top)]),
    ...(pattern === undefined ? [] : [quote(`--pattern=${pattern}`)]),
  ];
}

function settingsOf(tool: Tool, folder: Folder): string | undefined {
  const { files, section } = TOOLS[tool];
  return folder.first(files) ?? SHARED_SETTINGS.find((file) => section.test(folder.text(file)));
}

function analysisBy(tool: Tool, folder: Folder): Found {
  const namesFiles = (file: string): boolean => /^files *=/m.test(folder.text(file));
  const needsFolder = tool === 'mypy' && ![...TOOLS.mypy.files, ...SHARED_SETTINGS].some(namesFiles);
  const args = tool === 'ruff' ? ['check', '--no-fix'] : needsFolder ? ['.'] : [];
  return { command: [program(tool, folder), ...args].join(' '), source: settingsOf(tool, folder) ?? '' };
}

/** The program in the project's environment. Nothing is created, installed or synchronised to run it. */
function program(name: string, folder: Folder): string {
  const inside = (venv: string): string => (WINDOWS ? `${venv}/Scripts/${name}.exe` : `${venv}/bin/${name}`);
  for (const each of folder.upwards()) {
    // A lock file shows what the maintainers use. A contributor may have made the environment without it.
    const uses = (tool: string): boolean => each.has(`${tool}.lock`) && Boolean(findOnPath(tool));
    if (uses('uv') && (each.hasOnDisk('.venv') || process.env.UV_PROJECT_ENVIRONMENT))
      return `uv run --no-sync ${name}`;
    if (uses('poetry')) return `poetry run ${name}`;
    const installed = VIRTUAL_ENVIRONMENTS.map(inside).find((file) => each.hasOnDisk(file));
    // Before `uv sync`, uv would leave an empty environment behind, and the system's Python would test another copy.
    const awaited = uses('uv') && !process.env.VIRTUAL_ENV && !process.env.CONDA_PREFIX ? inside('.venv') : undefined;
    const file = installed ?? awaited;
    if (file) return programAt(folder.to(each.fromRoot(file)));
  }
  return name === 'python' && !WINDOWS ? 'python3' : name;
}
