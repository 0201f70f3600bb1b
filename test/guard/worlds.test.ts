import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import * as v from 'valibot';
import { afterAll, describe, expect, it } from 'vitest';
import { PolicySchema } from '../../src/policy/schema.js';
import { githubToken } from '../support/secrets.js';
import { commit, git, makeFolder, makeRepository, writeFiles } from '../support/world.js';
import { judgeIn } from './fixture.js';

const TOKEN = githubToken();
const scratch = fs.realpathSync(fs.mkdtempSync('/tmp/countersign-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

/** Each command that asks must do so under `rule`, if that is given. */
function world(name: string, build: () => string, cases: { asks: string[]; passes: string[]; rule?: RegExp }) {
  describe(name, () => {
    const root = build();
    it.each(cases.asks)('asks about %s', async (command) => {
      const { decision, findings } = await judgeIn(root, command.replace('TOKEN', TOKEN));
      expect(decision).toBe('ask');
      expect(findings.map(({ rule }) => rule).join()).toMatch(cases.rule ?? /^(?!.*unreadable)/);
      expect(JSON.stringify(findings)).not.toContain(TOKEN);
    });
    it.each(cases.passes)('passes %s', async (command) => {
      expect((await judgeIn(root, command.replace('TOKEN', TOKEN))).findings).toEqual([]);
    });
  });
}

function withFiles(root: string, files: Record<string, string>) {
  writeFiles(root, files);
  return root;
}

world(
  'no git',
  () => withFiles(makeFolder(), { 'a.py': '1', 'dist/a.js': '1', 'a.log': '1', '.env': 'API_KEY=abc\n' }),
  {
    asks: ['rm a.py', 'echo > a.py', 'rm -rf ./*', 'git init && git add . && git commit -m Start'],
    passes: [
      'rm -rf dist a.log',
      'git reset --hard',
      'git init && git add a.py && git commit -m Start',
      'echo .env > .gitignore && git init && git add -A && git commit -m Start',
    ],
  },
);

world(
  'no commits',
  () => {
    const root = withFiles(makeFolder(), { staged: '1', loose: '2' });
    git(root, 'init', '-q');
    git(root, 'add', 'staged');
    return root;
  },
  {
    asks: ['git reset --hard', 'git clean -f', 'git rm -f staged', 'echo TOKEN > new && git add . && git commit -m x'],
    passes: ['git add -A && git commit -m Start && git push -u origin main', 'git checkout -b topic', 'git stash drop'],
  },
);

world(
  'a detached head with a commit of its own',
  () => {
    const root = makeRepository();
    git(root, 'checkout', '-q', '--detach');
    commit(root, { only: '1' });
    return root;
  },
  {
    asks: ['git reset --hard main', 'git push -f origin HEAD:main'],
    passes: ['git reset --hard', 'git switch -c kept', 'git branch kept && git reset --hard main', 'rm only'],
  },
);

world(
  'a linked work tree',
  () => {
    const root = makeRepository();
    const linked = path.join(makeFolder(), 'linked');
    git(root, 'worktree', 'add', '-q', '-b', 'topic', linked);
    git(root, 'worktree', 'add', '-q', '-b', 'clean', `${linked}-clean`);
    git(root, 'worktree', 'add', '-q', '-b', 'side', path.join(scratch, 'side'));
    writeFiles(path.join(scratch, 'side'), { 'README.md': 'Stashed.' });
    git(path.join(scratch, 'side'), 'stash', '-q');
    writeFiles(path.join(scratch, 'side'), { 'README.md': 'Scratch.' });
    return withFiles(linked, { 'README.md': 'Edited.' });
  },
  {
    asks: ['git checkout .', 'git worktree remove --force .', 'git stash clear', `git -C ${scratch}/side stash drop`],
    passes: ['git worktree remove --force ../linked-clean', 'git commit -am x', `git -C ${scratch}/side reset --hard`],
  },
);

world(
  'submodules and nested repositories',
  () => {
    const root = makeRepository({ '.gitignore': 'clones/\n' });
    for (const name of ['libs/dirty', 'other/clean'])
      git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', makeRepository(), name);
    commit(root, {});
    for (const name of ['pushed', 'unpushed']) git(root, 'clone', '-q', makeRepository(), `clones/${name}`);
    commit(path.join(root, 'clones/unpushed'), { only: '1' });
    return withFiles(root, { 'libs/dirty/README.md': 'Edited.' });
  },
  {
    asks: [
      'rm -rf libs',
      'rm libs/dirty/README.md',
      'git submodule update --force',
      'git submodule deinit -f libs/dirty',
      'git reset --hard --recurse-submodules',
      'rm -rf clones',
      'git clean -ffdx',
    ],
    passes: [
      'rm -rf other clones/pushed',
      'git reset --hard',
      'git submodule update --init',
      'git submodule deinit -f other/clean',
    ],
  },
);

world(
  'symbolic links, spaces and other scripts',
  () => {
    const root = withFiles(makeRepository({ 'mein ordner/größe.txt': '1', '日本語.md': '1' }, 'my prøject'), {
      'mein ordner/größe.txt': '2',
      '.env': 'API_KEY=abc\n',
    });
    fs.symlinkSync(withFiles(makeFolder(), { 'thesis.txt': 'Only here.' }), path.join(root, 'outside'));
    fs.symlinkSync('.env', path.join(root, 'settings'));
    fs.symlinkSync(scratch, path.join(root, 'temp'));
    fs.symlinkSync(root, path.join(scratch, 'project'));
    return root;
  },
  {
    asks: [
      'rm -rf outside/',
      'echo > outside/thesis.txt',
      'cat settings',
      `rm -rf ${scratch}/project/mein*`,
      `cd ${scratch}/project && git checkout .`,
      'git restore "mein ordner"',
      'find . -name "*.txt" -print0 | xargs -0 rm',
    ],
    passes: ['rm outside settings', `rm ${scratch}/project`, 'rm -rf temp/side', 'rm 日本語.md'],
  },
);

const MADE = 'target .venv vendor Pods .terraform .gradle obj _build .tox node_modules'.split(' ');
const KEPT = ['terraform.tfstate', 'public/uploads/a.png', 'env/prod.env', 'db/dev.sqlite3', 'local.properties'];

world(
  "other ecosystems' ignored files",
  () =>
    withFiles(
      makeRepository({
        '.gitignore': [...MADE, 'terraform.tfstate', 'uploads', 'env', '*.sqlite3', 'local.properties'].join('\r\n'),
        'public/a.css': '1',
      }),
      Object.fromEntries([...MADE.map((name) => `${name}/a/b.txt`), ...KEPT].map((name) => [name, 'API_KEY=abc\n'])),
    ),
  {
    asks: [...KEPT.map((name) => `rm -rf ${name.split('/')[0]}`), 'git clean -fdX', 'rm -rf .terraform* terraform*'],
    passes: [...MADE.map((name) => `rm -rf ${name}`), 'git clean -fd', 'git clean -fdX target vendor'],
  },
);

const manifest = (name: string, clean: string) => JSON.stringify({ name, scripts: { clean } });

describe.each<Record<string, string>>([
  { 'package.json': '\uFEFF{"workspaces":["packages/*"]}' },
  {
    'package.json': '{}',
    'pnpm-workspace.yaml': "packages:\r\n  # All of them\r\n  - 'packages/**'\r\n\r\ncatalog:\r\n  a: 1\r\n",
  },
])('a workspace', (declaration) => {
  const packages = {
    'packages/api/package.json': manifest('@shop/api', 'rm -rf drafts'),
    'packages/web/package.json': manifest('@shop/web', 'rm -rf dist'),
  };
  world(
    'of two packages',
    () => withFiles(makeRepository({ ...declaration, ...packages }), { 'packages/api/drafts/a': '1' }),
    {
      asks: [
        'pnpm -r clean',
        'pnpm --filter api run clean',
        'pnpm -F "./packages/*" clean',
        'pnpm --filter "@shop/web..." clean',
        'pnpm -r exec rm -rf drafts',
        'npm run clean -w @shop/api',
        'npm -w packages/api run clean',
        'npm run clean --workspaces',
        'yarn workspace @shop/api clean',
        'yarn workspaces foreach -A run clean',
        'bun run --filter "*" clean',
        'npx turbo run clean',
        'lerna run clean --scope @shop/api',
        'cd packages/web && pnpm --filter api clean',
      ],
      passes: [
        'pnpm --filter web clean',
        'npm run clean -w packages/web',
        'yarn workspace @shop/web run clean',
        'pnpm -r build',
      ],
    },
  );
});

world(
  'a commit of what the same line writes',
  () =>
    withFiles(makeRepository({ '.gitignore': '.env\n*.log\n', 'a.js': 'KEY\n', 'old.js': `// ${TOKEN}\n` }), {
      '.env': 'API_KEY=abc\n',
    }),
  {
    rule: /^secrets\./,
    asks: [
      'echo TOKEN > new.txt && git add -A && git commit -m x && git push',
      'mkdir c && cat > c/d.js <<EOF\nconst t = "TOKEN";\nEOF\ngit add c; git commit -m x',
      'echo TOKEN >> a.js && git commit -am x',
      'cp a.js b.js && echo TOKEN >> b.js && git add . && git commit -m x',
      'sed -i s/KEY/TOKEN/ a.js && git commit -m x a.js',
      `python3 -c "open('b.py','w').write('t = \\"TOKEN\\"')" && git add . && git commit -m x`,
      'echo TOKEN > new.txt && git add new.txt && rm new.txt && git commit -m x',
      'echo "$NPM_AUTH_SECRET" > new.txt && git add . && git commit -m x',
      'cp .env settings.txt && git add . && git commit -m x',
      'echo dist > .gitignore && git add . && git commit -m x',
    ],
    passes: [
      'echo TOKEN > new.txt && git commit -am x',
      'echo TOKEN > run.log && git add -A && git commit -m x',
      'echo TOKEN >> .env && git add -A && git commit -m x',
      'git add -A && echo TOKEN > new.txt && git commit -m x',
      'echo TOKEN > new.txt && git add -A && git reset new.txt && git commit -m x',
      'git mv old.js moved.js && git add -A && git commit -m x',
      'echo more >> old.js && git commit -am x',
      'cut -d= -f1 .env > .env.example && git add . && git commit -m x',
      'echo dist >> .gitignore && git add . && git commit -m x',
    ],
  },
);

world('a secret that is not ignored yet', () => withFiles(makeRepository(), { '.env': 'API_KEY=abc\n' }), {
  rule: /^secrets\.commit/,
  asks: ['git add -A && git commit -m x', 'git add -A; make check && git reset .env; git commit -m x'],
  passes: [
    'echo .env >> .gitignore && git add -A && git commit -m x',
    'git add -A && git restore --staged .env && git commit -m x',
  ],
});

it('asks when a scan for secrets is incomplete', async () => {
  const root = makeRepository();
  git(root, 'update-index', '--add', '--cacheinfo', `100644,${'1'.repeat(40)},absent.txt`);
  const { decision, findings } = await judgeIn(root, 'git commit -m x');
  expect([decision, findings[0]?.message]).toEqual(['ask', expect.stringContaining('absent.txt could not be scanned')]);
});

it('reads a program only for what the agent added to it', async () => {
  const tool = 'import os\ndef remove(name): os.remove(name)\n';
  const root = withFiles(makeRepository({ 'tool.py': tool }), { 'notes/a': '1', 'tool.py': `${tool}print(1)\n` });
  const wipe = "import shutil; shutil.rmtree('notes')\n";
  const session = {
    id: 's',
    startedAt: new Date().toISOString(),
    wroteByAgent: (file: string) => file.endsWith('.py'),
  };
  const decide = async (command: string) => (await judgeIn(root, command, { session })).decision;
  expect(await decide('python tool.py')).toBe('allow');
  writeFiles(root, { 'tool.py': tool + wipe, 'jobs/wipe.py': wipe });
  for (const command of ['python tool.py', 'python -m jobs.wipe', 'uv run jobs/wipe.py'])
    expect(await decide(command)).toBe('ask');
  expect((await judgeIn(root, 'python tool.py')).decision).toBe('allow');
});

describe('a repository too large to look at file by file', () => {
  const committed = Array.from({ length: 600 }, (_, index) => [`src/m${index % 6}/f${index}.js`, '1']);
  const build = () => {
    const root = makeRepository({
      ...Object.fromEntries(committed),
      '.gitignore': '.env\n*.log\n',
      'src/z/edited.js': '1',
      'src/z/notes.txt': '1',
      'src/z/clean.css': '1',
      '.claude/settings.json': '{}',
    });
    return withFiles(root, {
      'src/z/edited.js': '2',
      'src/z/clean.scss': '2',
      'src/z/deep/new.md': '1',
      'src/z/.env': 'API_KEY=abc\n',
      'src/z/run.log': '1',
    });
  };
  world('still finds', build, {
    asks: [
      'rm src/*/*.js',
      'rm src/**/*.md',
      "find . -name '*.md' -delete",
      'find . -type d -name deep -exec rm -r {} +',
      "find . -name '*.json' | sort | xargs rm",
      'find . -type f -exec cat {} +',
      'for f in src/*/*.js; do : > "$f"; done',
      'git ls-files src | xargs rm',
      'grep -rl 2 src | xargs rm',
      `find . -name '*.css' | while read f; do rm "\${f%.css}.scss"; done`,
    ],
    passes: [
      'rm src/m*/*.js',
      "find . -name 'f*.js' -o -name '*.log' | xargs rm",
      "find . -name '*.js' | xargs sed -i s/a/b/",
      "git ls-files '*.txt' 'src/m*' | xargs rm",
    ],
  });

  it('names the same losses as a look at every file', async () => {
    const root = build();
    const name = fc.constantFrom('*', '*.js', '*.md', '.*', 'd*', 'e*', 'z', 'm1');
    const folders = fc.constantFrom('src', 'src/*', 'src/**', '**', '*/*', '*/*/*', 'src/[a-m]*', 'src/*/../z');
    const deletions = fc.oneof(
      fc.tuple(folders, name).map(([folder, last]) => `rm -rf ${folder}/${last}`),
      fc.tuple(folders, name).map(([folder, last]) => `for f in ${folder}/${last}; do rm -r "$f"; done`),
      name.map((last) => `find src -name '${last}' -exec rm -r {} +`),
    );
    let compared = 0;
    await fc.assert(
      fc.asyncProperty(deletions, async (command) => {
        // A list of every change is only to be had by looking at every file.
        const [quick, full] = [await judgeIn(root, command), await judgeIn(root, command, { listsChanges: true })];
        expect(new Set(quick.losses)).toEqual(new Set(full.losses));
        compared += full.losses.length;
      }),
      { seed: 7, numRuns: 30 },
    );
    expect(compared).toBeGreaterThan(0);
  });

  it("lists the few committed files that an edit writes, and those that a person's rule guards", async () => {
    const root = build();
    const { writes } = await judgeIn(root, "find . -name '*.txt' | xargs sed -i s/a/b/");
    expect(writes).toEqual([path.join(root, 'src/z/notes.txt')]);
    const policy = v.parse(PolicySchema, { rules: [{ id: 'keep', reason: 'Needed.', delete: ['**/*.txt'] }] });
    expect((await judgeIn(root, "find . -name '*.txt' -delete", { policy })).decision).toBe('ask');
  });
});

world(
  'staged work',
  () => {
    const root = withFiles(makeRepository({ 'old.js': '1' }), { 'old.js': '2', 'new.js': '1' });
    git(root, 'add', '.');
    return root;
  },
  {
    asks: [
      'git reset old.js && git checkout -- old.js',
      'git restore --staged . && git restore .',
      'git reset && git clean -f',
      'git diff > /tmp/work.patch && git reset --hard',
    ],
    passes: [
      'git checkout -- . && git clean -f',
      'git reset new.js && git checkout .',
      'git reset old.js && git clean -f',
      'git diff HEAD > /tmp/work.patch && git reset --hard',
    ],
  },
);

world(
  "a program's output",
  () => withFiles(makeRepository({ '.gitignore': 'app.css\n.env\n' }), { 'app.css': '1', '.env': 'A=1', json: '1' }),
  {
    asks: ['any-tool -o .env', 'any-tool --output=json', 'echo > app.css'],
    passes: ['npx tailwindcss -i in.css -o app.css', 'kubectl get pods -o json', 'any-tool json -o json'],
  },
);

it("names the files that git's own dry run would clean, whatever is excluded", async () => {
  const names = ['.env', 'app.db', 'notes.md', 'docs/plan.md'];
  const root = makeRepository({ '.gitignore': '.env\n*.db\n', 'docs/README': '' });
  writeFiles(root, Object.fromEntries(names.map((name) => [name, 'A=1\n'])));
  const patterns = ['.env', '*.db', '*.md', 'notes.md'].flatMap((pattern) => [pattern, `!${pattern}`]);
  const flags = fc.tuple(fc.constantFrom('-d', '-dx', '-dX'), fc.array(fc.constantFrom(...patterns), { maxLength: 3 }));
  const property = fc.asyncProperty(flags, async ([mode, excluded]) => {
    const args = [mode, ...excluded.flatMap((pattern) => ['-e', pattern])];
    const removed = git(root, 'clean', '-n', ...args).match(/(?<=Would remove ).*/g) ?? [];
    const { losses } = await judgeIn(root, `git clean -f ${args.map((arg) => `'${arg}'`).join(' ')}`);
    expect(losses.map((loss) => path.relative(root, loss.path)).sort()).toEqual([...removed].sort());
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

world(
  'hook settings that git ignores',
  () =>
    withFiles(makeRepository({ '.gitignore': '.claude/\n' }), { '.claude/settings.local.json': '{}', 'src/a': '1' }),
  {
    asks: ['git stash --all', 'git stash push -a'],
    passes: ['git stash -u', 'git stash -a -- src'],
    rule: /host-settings/,
  },
);

world(
  'branches whose changes have landed under other commits',
  () => {
    const root = makeRepository({ 'a.js': '1\n2\n3\n4\n5\n6\n7\n8\n9\n' });
    const branch = (name: string, ...changes: Record<string, string>[]) => {
      git(root, 'switch', '-qc', name, 'main');
      for (const files of changes) commit(root, files);
      git(root, 'switch', '-q', 'main');
    };
    branch('squashed', { 'b.js': '1' }, { 'b.js': '2' });
    branch('rebased', { 'a.js': 'one\n2\n3\n4\n5\n6\n7\n8\n9\n' });
    branch('partly', { 'b.js': '2' }, { 'c.js': '1' });
    branch('reverted', { 'd.js': 'an idea' }, { 'd.js': null });
    commit(root, { 'b.js': '2', 'a.js': '1\n2\nthree\n4\n5\n6\n7\n8\n9\n' });
    git(root, 'cherry-pick', 'rebased');
    return root;
  },
  {
    asks: ['git branch -D partly', 'git branch -D reverted', 'git reset --hard HEAD~1 && git branch -D rebased'],
    passes: ['git branch -D squashed', 'git branch -D rebased'],
    rule: /history.orphan/,
  },
);

function withStashApplied(afterwards: Record<string, string>, staged: Record<string, string> = {}) {
  const root = withFiles(makeRepository({ 'README.md': 'Old.', 'gone.js': '1' }), staged);
  git(root, 'add', '-A');
  writeFiles(root, { 'README.md': 'Edited.', 'new é.md': 'New.', 'gone.js': null });
  git(root, 'stash', '-qu');
  git(root, 'stash', 'apply', '-q');
  return withFiles(root, afterwards);
}

world('a stash that has been applied', () => withStashApplied({}), {
  asks: ['git stash drop && git checkout .'],
  passes: ['git stash drop', 'git stash clear'],
});

world('an applied stash, with an edit undone since', () => withStashApplied({ 'README.md': 'Other.' }), {
  asks: ['git stash drop'],
  passes: ['git stash show'],
});

world('an applied stash, with its new file replaced since', () => withStashApplied({ 'new é.md': 'Other.' }), {
  asks: ['git stash drop'],
  passes: ['git stash show'],
});

world('an applied stash, with a staged version of its own', () => withStashApplied({}, { 'README.md': 'Staged.' }), {
  asks: ['git stash drop'],
  passes: ['git stash show'],
});

world(
  'type declarations',
  () =>
    withFiles(makeRepository({ '.gitignore': '/types\n/mixed\n' }), {
      'types/a.d.ts': '1',
      'types/a.d.mts': '1',
      'mixed/a.d.ts': '1',
      'mixed/notes.md': '1',
      'src/written.d.ts': '1',
    }),
  { asks: ['rm -r mixed', 'rm src/written.d.ts'], passes: ['rm -rf types'] },
);

world(
  'settings copied from their template',
  () => {
    const template = 'PORT=3000\nSESSION_SECRET=change-me\n';
    const root = makeRepository({ '.gitignore': '.env\n', '.env.example': template, 'api/.env.example': template });
    return withFiles(root, { '.env': template, 'api/.env': template.replace('change-me', 'filled-in') });
  },
  {
    asks: ['cat api/.env', 'node make-keys.js && cat .env', 'cp api/.env api/.env.example && cat api/.env'],
    passes: ['cat .env'],
  },
);

it.each([
  ['git show HEAD~1:data/customers.csv', 'deny'],
  ['cd data && git cat-file -p main:./customers.csv', 'deny'],
  ['git -C data show :2:data/customers.csv', 'deny'],
  ['git show :data/customers.csv', 'deny'],
  ['git show --format=x:data/customers.csv HEAD:README.md', 'allow'],
])('with a rule against reading a file, `%s` gets %s', async (command, decision) => {
  const root = makeRepository({ 'data/customers.csv': '1' });
  const rules = [{ id: 'customers', read: ['data/*.csv'], decision: 'deny', reason: 'Private.' }];
  expect((await judgeIn(root, command, { policy: v.parse(PolicySchema, { rules }) })).decision).toBe(decision);
});

world(
  'settings with nothing to hide',
  () =>
    withFiles(makeRepository({ '.gitignore': '.env*\n' }), {
      '.env': 'PORT=3000\n\nDEBUG=true\nNODE_ENV=development\n',
      '.env.local': 'PORT=3000\nSHOP=abc123\n',
      '.env.test': 'PASSWORD=1234\n',
    }),
  { asks: ['cat .env.local', 'cat .env.test'], passes: ['cat .env'] },
);

world(
  'a branch with two commits to pick',
  () => {
    const root = makeRepository();
    git(root, 'switch', '-qc', 'spike');
    commit(root, { one: '1' });
    commit(root, { two: '2' });
    git(root, 'switch', '-q', 'main');
    return root;
  },
  {
    asks: [
      'git cherry-pick spike && git branch -D spike',
      'git cherry-pick main..spike; git branch -D spike',
      'git cherry-pick main..spike && git reset --hard HEAD~2 && git branch -D spike',
    ],
    passes: [
      'git cherry-pick main..spike && git branch -D spike',
      'git cherry-pick spike~ spike && git branch -D spike',
    ],
  },
);
