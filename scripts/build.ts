import { copyFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { copyGrammars } from './build/grammars.js';
import { writeNotices } from './build/notices.js';

const ENTRIES = {
  countersign: 'src/cli/bin.ts',
  cli: 'src/cli/main.ts',
  hook: 'src/hook/main.ts',
  resident: 'src/hook/resident/main.ts',
};

/**
 * Modules that most calls never need. Each becomes a bundle of its own, loaded where the source has
 * `await import(...)` of it. A bundle has its own copy of shared modules, so these keep no module state.
 */
const ON_DEMAND: Record<string, string> = {
  // One line each, so that additions merge cleanly.
  tamper: 'src/verify/tamper/detect.ts',
  'tamper-settings': 'src/verify/tamper/settings/files.ts',
  'tree-sitter': 'src/verify/tamper/syntax/runtime.ts',
  prompts: '@clack/prompts',
  'stop-loop': 'src/session/stop/loop.ts',
  verify: 'src/verify/engine.ts',
  acp: 'src/hosts/driving/acp-client.ts',
  errands: 'src/session/relay/errands.ts',
  leases: 'src/session/leases/enforce.ts',
  handover: 'src/session/handover/index.ts',
  ruling: 'src/session/ruling.ts',
  describe: 'src/secrets/describe.ts',
  inline: 'src/guard/inline/index.ts',
  secrets: 'src/secrets/scan.ts',
  'sealed-call': 'src/session/sealed-call.ts',
  postgres: 'src/platform/postgres.ts',
  smtp: 'src/effects/executors/smtp.ts',
  mailbox: 'src/effects/witnesses/mailbox.ts',
  imap: 'src/effects/witnesses/imap.ts',
  secretlint: 'src/secrets/secretlint.ts',
};

/**
 * The same for modules that synchronous code needs. The source imports their names statically, and the loader waits
 * until one is used.
 */
const DEFERRED: Record<string, string> = {
  'guard.deferred': 'src/guard/judge.ts',
  'programs.deferred': 'src/guard/programs/index.ts',
  'claims.deferred': 'src/verify/claims/index.ts',
  'yaml.deferred': 'yaml',
  'policy.deferred': 'src/policy/load.ts',
};

const PLUGIN_HOSTS = ['opencode', 'deepseek-harness'];

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20.20',
  outdir: 'dist/lib',
  // jsonc-parser's CommonJS build does not survive bundling.
  mainFields: ['module', 'main'],
  minify: true,
  metafile: true,
  logLevel: 'warning',
};

const separateBundles: Plugin = {
  name: 'separate-bundles',
  setup(bundler) {
    const byFile = (table: Record<string, string>): Map<string, string> =>
      new Map(Object.entries(table).map(([name, file]) => [file.endsWith('.ts') ? path.resolve(file) : file, name]));
    const [onDemand, deferred] = [byFile(ON_DEMAND), byFile(DEFERRED)];
    bundler.onResolve({ filter: /./ }, ({ kind, resolveDir, path: specifier }) => {
      if (kind === 'entry-point') return undefined;
      const file = specifier.startsWith('.') ? path.resolve(resolveDir, specifier.replace(/\.js$/, '.ts')) : specifier;
      const isDynamic = kind === 'dynamic-import';
      if (isDynamic && deferred.has(file))
        return { errors: [{ text: 'It is deferred already. Import it statically.' }] };
      const name = (isDynamic ? onDemand : deferred).get(file);
      return name ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

/** The bundler would copy the whole of `node:path` once for each file that imports its default. */
const sharedPath: Plugin = {
  name: 'shared-path',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:path$/ }, ({ kind, importer, path: id }) =>
      kind === 'import-statement' && !importer.includes('node_modules')
        ? { path: id, namespace: 'default' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'default' }, ({ path: id }) => ({
      contents: `export default require('${id}');`,
    }));
  },
};

rmSync('dist/lib', { recursive: true, force: true });
const builds = await Promise.all([
  // CommonJS, because Node starts it faster and its compiled code can be cached.
  build({
    ...common,
    entryPoints: { ...ENTRIES, ...ON_DEMAND, ...DEFERRED },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
    // Its ES build declares a `require` of its own, which breaks once its imports become calls of `require`.
    alias: { 'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs' },
    plugins: [separateBundles, sharedPath],
  }),
  build({
    ...common,
    entryPoints: { index: 'src/index.ts' },
    format: 'esm',
    splitting: true,
    banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
  }),
  // These are copied into hosts' settings, where people may read them.
  build({
    ...common,
    entryPoints: Object.fromEntries(PLUGIN_HOSTS.map((host) => [`${host}-plugin`, `src/hosts/${host}/plugin.ts`])),
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    minify: false,
  }),
]);
copyFileSync('src/hook/resident/client.bash', 'dist/lib/client.bash');
writeNotices([...builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})), ...copyGrammars()]);
