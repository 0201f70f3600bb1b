import type { Ecosystem, Found, Runner } from '../ecosystem.js';
import type { Folder } from '../folder.js';
import { isSample, isUnder } from '../layout.js';
import { escapeRegExp, quote, withPaths } from '../words.js';

const MINITEST_FILE = /^test\/(.*\/)?(test_(?!helper)[^/]*|[^/]*_test)\.rb$/;
/** Requires every test file, as Rake's test task does. `--` leaves any further arguments to Minitest. */
const LOAD_TESTS = `ruby -Ilib -Itest -e "Dir['test/**/{test_*,*_test}.rb'].each { |f| require './' + f }" --`;

const rspec: Runner = {
  name: 'rspec',
  invocation: /rspec/,
  select: (args, { paths, names }) => [...withPaths(args, paths), ...names.map((name) => quote(`--example=${name}`))],
};

const rake: Runner = {
  name: 'rake',
  invocation: /rake test/,
  select: (args, { paths, names }, folder) => {
    const files = folder.paths().filter((file) => {
      return MINITEST_FILE.test(file) && paths.some((each) => isUnder(each, file));
    });
    // Rake puts both variables into a shell line of its own, unquoted.
    if (![...files, ...names].every((word) => /^\w[\w./#-]*$/.test(word))) return undefined;
    if ((paths.length > 0 && files.length === 0) || names.length > 1) return undefined;
    const pattern = files.length > 1 ? `{${files.join(',')}}` : files[0];
    const filter = names.map((name) => quote(`TESTOPTS=--name=/${name}/`));
    return [...args, ...(pattern ? [quote(`TEST=${pattern}`)] : []), ...filter];
  },
};

const minitest: Runner = {
  name: 'minitest',
  invocation: /ruby -Ilib -Itest|rails test/,
  select: (args, { paths, names }) => {
    if (paths.length > 0 && args.includes('-e')) return undefined;
    const filter = names.length > 0 ? [quote(`--name=/${names.map(escapeRegExp).join('|')}/`)] : [];
    return [...withPaths(args, paths), ...filter];
  },
};

export const ruby: Ecosystem = {
  manifests: ['Gemfile', 'Rakefile', '.rspec'],
  find: (folder, kind) => {
    const isProject = folder.path === '.' || folder.has(...ruby.manifests);
    const linter = folder.has('.rubocop.yml') ? { command: 'rubocop', source: '.rubocop.yml' } : undefined;
    const found = isProject && ((kind === 'tests' && findTests(folder)) || (kind === 'lint' && linter));
    if (!found) return undefined;
    // Bundler leaves a lock file, which git may ignore. With none, the gems were installed in some other way.
    const usesBundler = folder.has('Gemfile') && (folder.has('Gemfile.lock') || folder.hasOnDisk('Gemfile.lock'));
    return usesBundler ? { ...found, command: `bundle exec ${found.command}` } : found;
  },
  sources: /\.rb$/,
  runners: [rspec, rake, minitest],
  scratch: { link: ['vendor/bundle'], copy: ['Gemfile.lock', '.bundle/config'] },
};

function findTests(folder: Folder): Found | undefined {
  const files = folder.paths().filter((file) => file.endsWith('.rb') && !isSample(file));
  const spec = files.find((file) => /^spec\/.*_spec\.rb$/.test(file)) ?? folder.first(['.rspec']);
  const test = files.find((file) => MINITEST_FILE.test(file));
  const rakeRunsTests = hasTestTask(folder.text('Rakefile'));
  if (spec && !rakeRunsTests) return { command: 'rspec', source: spec };
  if (rakeRunsTests) return { command: 'rake test', source: 'Rakefile' };
  if (test && folder.has('bin/rails')) return { command: 'rails test', source: 'bin/rails' };
  return test === undefined ? undefined : { command: LOAD_TESTS, source: test };
}

/** Whether `rake test` runs Minitest. A `TestTask` is called `test`, unless it is given another name. */
function hasTestTask(rakefile: string): boolean {
  const names = [...rakefile.matchAll(/TestTask\.(?:new|create)[( ]*(?:[:'"]([\w:]+)|(\w+):)?/g)].map(
    ([, given, withPrerequisites]) => given ?? withPrerequisites ?? 'test',
  );
  return names.includes('test') || (names.length > 0 && /^task[( ]+[:'"]?test['":]?[\s)]/m.test(rakefile));
}
