import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import type { Operation } from '../../src/core/action.js';
import { judge } from '../../src/guard/judge.js';
import { findProject } from '../../src/platform/project.js';
import { defaultPolicy } from '../../src/policy/schema.js';
import { commit, countersign, git, makeRepository, writeFiles } from '../support/world.js';
import { enterFixture, judgeIn } from './fixture.js';

const scripted = makeRepository({
  '.gitignore': 'made/\n',
  'package.json':
    '\uFEFF{"scripts":{"prewipe":"rm -rf notes","wipe":"true","all":"pnpm -r all && pnpm -r all","build":"rm -rf made && tsc"}}',
  Makefile: 'DIR := notes\r\nall:\r\n\t@echo hi\r\nclean:\r\n\trm -rf $(DIR)\r\nreset: clean\r\n',
  'run.sh':
    '#!/bin/sh\r\ncase "$1" in\r\n  wipe) rm -rf "$(dirname "$0")/notes" ;;\r\n  *) rm -rf "$OUT" ;;\r\nesac\r\n',
});
writeFiles(scripted, { 'notes/ä b.md': 'Only here.', 'made/a.js': '1' });
const shared = makeRepository();
git(shared, 'update-ref', 'refs/remotes/origin/topic', commit(shared, { theirs: '1' }));
git(shared, 'reset', '-q', '--hard', 'HEAD~1');

const project = enterFixture();
const at = (name: string) => path.join(project, name);
const judgeOperation = (operation: Operation) =>
  judge(
    { tool: 'Tool', input: {}, cwd: project, operations: [operation] },
    { project: findProject(project), policy: defaultPolicy() },
  );

it('names what would be lost, with one subject for every route', async () => {
  for (const command of ['git reset --hard', 'rm src/app.js', `python3 -c "import os; os.remove('src/app.js')"`]) {
    expect(await judgeIn(project, command)).toMatchObject({
      decision: 'ask',
      findings: [{ message: '1 file with uncommitted edits: src/app.js', subjects: [`loss:${at('src/app.js')}`] }],
      losses: [{ kind: 'file', path: at('src/app.js') }],
      lossesComplete: true,
    });
  }
});

it('lists refs and stashes for undo, and admits what it cannot list', async () => {
  expect((await judgeIn(project, 'git branch -D spike; git stash drop')).losses).toMatchObject([
    { kind: 'ref', ref: 'refs/heads/spike', commit: git(project, 'rev-parse', 'spike') },
    { kind: 'stash', commit: git(project, 'rev-parse', 'refs/stash') },
  ]);
  expect((await judgeIn(project, 'rm -rf "$X"')).lossesComplete).toBe(false);
});

it("only notes the loss of the agent's own work", async () => {
  const session = {
    id: 's',
    startedAt: new Date().toISOString(),
    wroteByAgent: (file: string) => file === at('src/app.js'),
  };
  expect(await judgeIn(project, 'git restore .', { session })).toMatchObject({
    decision: 'note',
    losses: [{ path: at('src/app.js') }],
  });
  expect((await judgeIn(project, 'rm -rf src notes', { session })).decision).toBe('ask');
});

it('reports writes, programs and whether anything else may be written', async () => {
  expect(await judgeIn(project, 'sed -i s/a/b/ src/util.js; ls > new.txt; git status')).toMatchObject({
    writes: [at('src/util.js'), at('new.txt')],
    readOnly: true,
    programs: ['sed', 'ls', 'git'],
  });
  expect(await judgeIn(project, 'cp README.md copy.md')).toMatchObject({ writes: [], readOnly: false });
  expect((await judgeIn(project, 'npm test; node src/index.js')).scripts.map((script) => script.path)).toEqual([
    at('package.json'),
    at('src/index.js'),
  ]);
});

it.each([
  ['npm run wipe', 'ask'],
  ['npm run build', 'allow'],
  ['npm run all', 'allow'],
  ['make', 'allow'],
  ['make reset', 'ask'],
  ['make -n reset', 'allow'],
  ['make clean DIR=made', 'allow'],
  ['./run.sh wipe', 'ask'],
  ['sh run.sh test', 'allow'],
])('follows the project’s scripts: %s', async (command, decision) => {
  expect((await judgeIn(scripted, command)).decision).toBe(decision);
});

it("stops a force push that drops another person's commits from a feature branch", async () => {
  git(shared, 'config', 'user.email', 'other@example.com');
  expect((await judgeIn(shared, 'git push -f origin main:topic')).decision).toBe('ask');
});

it('stays on the shared branch when a checkout would fail', async () => {
  expect((await judgeIn(scripted, 'git checkout no-such-branch; git push -f')).decision).toBe('ask');
  expect((await judgeIn(scripted, 'git checkout -b mine && git push -f')).decision).toBe('allow');
});

it('sees real work in a project that lives in the temp folder', async () => {
  const root = fs.realpathSync(fs.mkdtempSync('/tmp/countersign-'));
  git(root, 'init', '-q');
  writeFiles(root, { 'draft.md': 'Only here.' });
  const decisions = [
    await judgeIn(root, 'rm draft.md'),
    await judgeIn(root, 'git clean -f'),
    await judgeIn(project, `rm -rf ${root}`),
  ];
  fs.rmSync(root, { recursive: true });
  expect(decisions.map(({ decision }) => decision)).toEqual(['ask', 'ask', 'allow']);
});

it.each<[Operation, string]>([
  [{ kind: 'read', path: '.env' }, 'ask'],
  [{ kind: 'read', path: 'src/app.js' }, 'allow'],
  [{ kind: 'search', path: '.', pattern: 'API_KEY' }, 'allow'],
  [{ kind: 'search', path: '.', pattern: 'API_KEY', glob: '.env*' }, 'ask'],
  [{ kind: 'write', path: 'src/app.js' }, 'allow'],
  [{ kind: 'write', path: '.claude/settings.json' }, 'ask'],
  [{ kind: 'write', path: path.join(process.env.COUNTERSIGN_HOME!, 'projects/a/trust.json') }, 'ask'],
  [{ kind: 'delete', path: 'notes/ideas.md' }, 'ask'],
  [{ kind: 'mcp', server: 'files', tool: 'delete_file', input: { path: 'notes/ideas.md' } }, 'ask'],
  [{ kind: 'shell', command: 'Remove-Item src', dialect: 'powershell' }, 'note'],
])('judges %j', async (operation, decision) => {
  expect((await judgeOperation(operation)).decision).toBe(decision);
});

it('looks at nothing for a past transcript', async () => {
  const past = (command: string) => judgeIn('/no/such/project', command, { stateUnknown: true });
  expect((await past('git reset --hard')).findings[0]?.message).toContain('unknown');
  expect((await past('git push -f origin main')).decision).toBe('ask');
  expect((await past('rm -rf dist && git commit -am x && git checkout main')).decision).toBe('allow');
});

it('asks, with the cause, when it cannot finish', async () => {
  const nested = await judgeIn(project, `${'( '.repeat(10_000)}ls${' )'.repeat(10_000)}`);
  expect(nested).toMatchObject({ decision: 'ask', findings: [{ message: expect.stringContaining('nest') }] });
  expect((await judgeIn(project, 'ls', { deadline: 1 })).findings[0]?.message).toContain('time ran out');
  expect((await judgeIn(project, `cat > big.txt <<EOF\n${'rm -rf / and so on\n'.repeat(60_000)}EOF`)).decision).toBe(
    'allow',
  );
});

it('answers on the command line', () => {
  expect(countersign(project, ['guard', 'git reset --hard', '--intent', 'it is safe'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('src/app.js'),
  });
  expect(JSON.parse(countersign(project, ['guard', '--json', '--paths', 'src/app.js']).stdout).decision).toBe('allow');
  expect(countersign(project, ['guard']).status).toBe(2);
  expect(countersign(project, ['guard', '--paths', '']).status).toBe(2);
});
