import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { githubToken } from '../support/secrets.js';
import { CHECKOUT, commit, git, makeRepository, read, writeFiles } from '../support/world.js';

const { ACTION_TOOLS = '', NPM_HOME = '' } = process.env;
const [workflow, hooks] = [...read(CHECKOUT, 'docs/ci.md').matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => text!);

function run(cwd: string, program: string, args: string[]) {
  const env = {
    ...process.env,
    PATH: `${process.env.PATH}:${ACTION_TOOLS}`,
    npm_config_userconfig: process.env.npm_config_userconfig ?? path.join(NPM_HOME, '.npmrc'),
    npm_config_cache: process.env.npm_config_cache ?? path.join(NPM_HOME, '.npm'),
  };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

function actionlint(text: string) {
  const root = makeRepository({ 'action/action.yml': read(CHECKOUT, 'action.yml'), '.github/workflows/ci.yml': text });
  return run(root, path.join(ACTION_TOOLS, 'actionlint'), []);
}

test("actionlint accepts the manual's workflow, and holds it to the action's inputs", () => {
  const local = workflow!.replace('YOUR-ORG/countersign@COMMIT', './action');
  expect(actionlint(local)).toEqual({ status: 0, output: '' });
  expect(actionlint(local.replace('golden:', 'silver:')).output).toContain('input "silver" is not defined');
});

test("actionlint accepts the action's own steps, which it reads only as a workflow's", () => {
  const { inputs, runs } = parse(read(CHECKOUT, 'action.yml'));
  const declared = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
  const jobs = { action: { 'runs-on': 'ubuntu-latest', steps: runs.steps } };
  expect(actionlint(stringify({ on: { workflow_call: { inputs: declared } }, jobs }))).toEqual({
    status: 0,
    output: '',
  });
});

test('pre-commit builds the hooks, which stop a secret and a broken policy and let the rest through', () => {
  const source = makeRepository();
  for (const file of git(CHECKOUT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard', ':!test').split(
    '\0',
  ))
    if (file) fs.cpSync(path.join(CHECKOUT, file), path.join(source, file));
  const config = hooks!.replace(/https:\S+/, source).replace('COMMIT', commit(source, {}));
  const root = makeRepository({ '.pre-commit-config.yaml': config });
  const installed = run(root, path.join(ACTION_TOOLS, 'pre-commit'), ['install', '--install-hooks']);
  expect(installed.status, installed.output).toBe(0);
  const attempt = (files: Record<string, string | null>) => {
    writeFiles(root, files);
    git(root, 'add', '-A');
    return run(root, 'git', ['commit', '-m', 'Change']);
  };

  expect(attempt({ 'deploy.js': `const token = '${githubToken()}';\n` }).output).toMatch(
    /secrets\.+Failed[^]*deploy\.js:1/,
  );
  expect(attempt({ 'deploy.js': null, 'countersign.toml': 'comands = 1\n' }).output).toContain('policy.unknown-key');
  expect(git(root, 'rev-list', '--count', 'HEAD')).toBe('1');
  expect(attempt({ 'countersign.toml': '[undo]\nkeep_days = 7\n' })).toMatchObject({ status: 0 });
});
