import path from 'node:path';
import { setOf } from '../../shell/options.js';

/** Folders that only tools fill. */
const TOOL_FOLDERS = setOf(`node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis
  .tox .nox .venv .eggs .ipynb_checkpoints htmlcov .nyc_output .next .nuxt .svelte-kit .astro .angular .docusaurus .output
  .turbo .nx .parcel-cache .vite .swc .expo .cache .sass-cache .gradle .dart_tool .zig-cache .stack-work .terraform
  .pnpm-store .serverless DerivedData CMakeFiles playwright-report test-results storybook-static`);

/** Names of output that people also give to folders of source. */
const OUTPUT_FOLDERS = setOf(`dist build out target coverage bin obj lib esm cjs gen generated tmp temp .tmp log logs
  cache venv env vendor deps _build _site site public .build Pods zig-out release debug Release Debug reports artifacts
  .vercel .netlify .wrangler .yarn .bundle`);

/** What people put in these stays, even under a folder of output, as in `public/uploads`. */
const DATA_FOLDERS = setOf('uploads upload media attachments backups backup');

const PLAINLY_OUTPUT = setOf('dist build target coverage venv');

const BY_PRODUCT_ENDINGS =
  setOf(`.log .pyc .pyo .o .obj .a .so .dylib .dll .exe .class .rlib .map .tsbuildinfo .tmp .temp
  .swp .swo .pid .orig .rej .prof .pprof .cpuprofile .heapsnapshot .lcov .gcda .gcno .profraw .whl .egg-info .aux`);

const BY_PRODUCT_FILES = setOf(`.DS_Store Thumbs.db .eslintcache .stylelintcache .coverage coverage.xml coverage.out
  cover.out coverage.html lcov.info junit.xml nohup.out a.out CMakeCache.txt .phpunit.result.cache package-lock.json
  yarn.lock pnpm-lock.yaml bun.lockb Cargo.lock poetry.lock uv.lock Gemfile.lock composer.lock go.sum`);

export function isToolFolder(name: string): boolean {
  return TOOL_FOLDERS.has(name) || name.endsWith('.egg-info');
}

/** Whether a relative path is something that a tool makes again, whatever git says of it. */
export function isByProduct(relative: string): boolean {
  const names = relative.split('/');
  const name = names.at(-1) ?? '';
  return (
    names.some(isToolFolder) ||
    BY_PRODUCT_FILES.has(name) ||
    BY_PRODUCT_ENDINGS.has(path.extname(`_${name}`)) ||
    /~$|\.log\.\d+$/.test(name)
  );
}

/** For a path that git does not track. A name like `lib` counts only where git also ignores it. */
export function isOutput(relative: string, isIgnored: boolean): boolean {
  const names = relative.split('/');
  if (!isIgnored) return PLAINLY_OUTPUT.has(names[0] ?? '');
  if (!names.some((name) => PLAINLY_OUTPUT.has(name)) && names.some((name) => DATA_FOLDERS.has(name))) return false;
  return names.some(
    (name) =>
      OUTPUT_FOLDERS.has(name) || /^(?:cmake-)?(?:build|dist)[-_]|^bazel-|\.(?:tgz|jar|wasm|test|out)$/.test(name),
  );
}

/** For a file that git ignores: TypeScript writes these, into a folder of any name. */
export function isDeclarationFile(file: string): boolean {
  return /\.d\.[cm]?ts$/.test(file);
}

/** With no repository to ask, any part of the path may show that it is output. */
export function looksRebuildable(file: string): boolean {
  return isByProduct(file) || file.split('/').some((name) => PLAINLY_OUTPUT.has(name));
}

export function isDatabaseFile(file: string): boolean {
  return /\.(?:sqlite3?|db|duckdb|rdb|mdb)$/i.test(file);
}
