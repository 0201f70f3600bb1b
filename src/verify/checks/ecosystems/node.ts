import { parse as parseJsonc } from 'jsonc-parser';
import * as v from 'valibot';
import type { Ecosystem, Found, Runner } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { isSample, isUnder } from '../layout.js';
import { pathArgument, patternFlag, quote, withPaths } from '../words.js';
import { mirrorInstalls } from './node-modules.js';
import { findScript, managerOf, manifestOf, packagesUnder } from './package-scripts.js';

const TsConfig = v.object({
  files: v.optional(v.array(v.string())),
  include: v.optional(v.array(v.string()), []),
  references: v.optional(v.array(v.object({ path: v.string() })), []),
});

const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
const TEST_FILE = /([._-](test|spec)|(^|\/)test(-[^/]*)?)\.[cm]?[jt]sx?$/;

const nodeTest: Runner = {
  name: 'node:test',
  invocation: /(node|(?<!--(import|loader) )tsx)(?= (.* )?--test( |$))/,
  // Node ignores flags that come after a file.
  select: (args, { paths, names }, folder) => {
    const afterTest = args.indexOf('--test') + 1;
    const files = paths.flatMap((each) => testFilesAt(each, folder));
    if (paths.length > 0 && files.length === 0) return undefined;
    return withPaths(args.toSpliced(afterTest, 0, ...patternFlag('--test-name-pattern', names)), files);
  },
};

/** Jest, Vitest and Bun take paths as filters. `./` makes Bun take one as a path. */
function filteringRunner(name: string, invocation: RegExp, nameFlag: string): Runner {
  return {
    name,
    invocation,
    select: (args, { paths, names }) => {
      const relative = paths.map((each) => (name === 'bun' ? `./${each}` : each));
      return [...withPaths(args, relative), ...patternFlag(nameFlag, names)];
    },
  };
}

const mocha: Runner = {
  name: 'mocha',
  invocation: /_?mocha/,
  select: (args, { paths, names }, folder) => {
    const files = paths.flatMap((each) => testFilesAt(each, folder));
    return [...withPaths(args, files), ...patternFlag('--grep', names)];
  },
};

const ava: Runner = {
  name: 'ava',
  invocation: /ava/,
  select: (args, { paths, names }) => [...withPaths(args, paths), ...names.map((name) => quote(`--match=*${name}*`))],
};

export const node: Ecosystem = {
  manifests: ['package.json'],
  find: (folder, kind) => {
    if (folder.path !== '.' && !folder.has('package.json')) return undefined;
    const script = findScript(folder, kind);
    if (script) return script;
    if (kind === 'typecheck') return findTypecheck(folder);
    return kind === 'tests' && folder.path === '.' ? findBuiltInRunner(folder) : undefined;
  },
  dependents,
  sources: SOURCE_FILE,
  runners: [
    nodeTest,
    filteringRunner('vitest', /vitest( run)?/, '--testNamePattern'),
    filteringRunner('jest', /jest(\.js)?|react-scripts test/, '--testNamePattern'),
    filteringRunner('bun', /bun test/, '--test-name-pattern'),
    mocha,
    ava,
  ],
  scratch: {
    link: ['.yarn/cache', '.yarn/unplugged', '.yarn/releases'],
    copy: ['.yarn/install-state.gz', '.pnp.loader.mjs'],
    prepare: mirrorInstalls,
  },
};

/** Node and Bun run tests with no script. */
function findBuiltInRunner(root: Folder): Found | undefined {
  const isMonorepo = root.projects(['package.json']).some(({ path }) => path !== '.');
  const test = isMonorepo ? undefined : root.paths().find((file) => TEST_FILE.test(file) && !isSample(file));
  if (test === undefined) return undefined;
  if (root.text(test).includes('node:test')) return { command: 'node --test', source: test };
  return root.text(test).includes('bun:test') ? { command: 'bun test', source: test } : undefined;
}

/** `tsc` cannot read components, and takes each import of one for an error. */
function findTypecheck(folder: Folder): Found | undefined {
  const { scripts, dependencies, devDependencies } = manifestOf(folder);
  if (/\b(svelte-check|astro check)\b/.test(scripts.check ?? '')) return findScript(folder, 'typecheck', ['check']);
  if (!folder.has('tsconfig.json')) return undefined;
  const program = 'vue-tsc' in { ...dependencies, ...devDependencies } ? 'vue-tsc' : 'tsc';
  return { command: tsc(program, folder), source: 'tsconfig.json' };
}

/** Plain `tsc` checks none of the projects that a configuration refers to, and `tsc --build` writes files. */
function tsc(program: string, folder: Folder): string {
  const settings = v.safeParse(TsConfig, parseJsonc(folder.text('tsconfig.json')));
  const command = `${managerOf(folder).exec} ${program} --noEmit`;
  if (!settings.success) return command;
  const { files, include, references } = settings.output;
  const referred = references.map(({ path }) => `${command} -p ${pathArgument(path)}`);
  const onlyRefers = referred.length > 0 && files?.length === 0 && include.length === 0;
  return [...(onlyRefers ? [] : [command]), ...referred].join(' && ');
}

/** A file itself, or the test files in a folder, which runners and their versions each search in their own way. */
function testFilesAt(place: string, folder: Folder): string[] {
  if (folder.has(place)) return [place];
  const sources = folder.paths().filter((file) => isUnder(place, file) && SOURCE_FILE.test(file));
  const marked = sources.filter((file) => TEST_FILE.test(file));
  return marked.length > 0 ? marked : sources.filter((file) => /(^|\/)tests?\//.test(file));
}

function dependents(changed: readonly Folder[], root: Folder): Folder[] {
  const paths = new Set(changed.map((folder) => folder.path).filter((path) => path !== '.'));
  if (paths.size === 0) return [];
  const packages = packagesUnder(root).map(({ folder, manifest }) => {
    const { name, dependencies, devDependencies, peerDependencies } = manifest;
    return { folder, name, uses: { ...dependencies, ...devDependencies, ...peerDependencies } };
  });
  const affected = new Set(packages.filter(({ folder }) => paths.has(folder.path)));
  for (const { name } of affected) {
    for (const other of packages) if (Object.hasOwn(other.uses, name)) affected.add(other);
  }
  return [...affected].map(({ folder }) => folder);
}
