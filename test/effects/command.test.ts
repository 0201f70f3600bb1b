import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { deskOptionsFromPolicy } from '../../src/effects/configure.js';
import { makeAgent } from '../support/agent.js';
import { sarifFaults } from '../support/sarif.js';
import { CHECKOUT, countersign, makeFolder, makeRepository, read, readJsonl, writeFiles } from '../support/world.js';
import { PAYMENT } from './support.js';

const PASSPHRASE = 'correct horse battery';
const PROPOSAL = JSON.stringify(PAYMENT);

test('a person seals on another machine, and the agent commits', () => {
  const [root, laptop] = [makeRepository(), makeFolder('laptop')];
  const person = (args: string[], input = `${PASSPHRASE}\r\n`, env = {}) =>
    countersign(laptop, ['effect', ...args, '--passphrase-stdin'], {
      input,
      env: { COUNTERSIGN_HOME: laptop, ...env },
    });
  const effect = (...args: string[]) => countersign(root, ['effect', ...args]);

  expect(person(['keygen'], 'short').stderr).toContain('at least 10');
  expect(person(['keygen'], PASSPHRASE, { CLAUDECODE: '1' }).stderr).toContain('is for a person');
  expect(effect('keygen').stderr).toContain('needs a terminal');
  const approver = person(['keygen', '--name', 'Zoë "Z"']).stdout;
  expect(read(laptop, 'keys/approver.json')).toContain('ENCRYPTED');
  expect(person(['keygen']).stderr).toContain('left alone');

  writeFiles(root, {
    'countersign.toml': `${approver}[effects.simulator]\nbooks = "books.jsonl"\nopening_balances = { INR = 200000 }\n`,
  });
  expect(effect('prepare', PROPOSAL)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('countersign trust'),
  });
  countersign(root, ['trust', '--activate']);
  const manifest = effect('prepare', PROPOSAL, '--json').stdout;
  const { id } = JSON.parse(manifest);
  expect(effect('commit', id, PROPOSAL).status).toBe(3);

  writeFiles(laptop, { 'manifest.json': manifest });
  const seal = ['seal', 'manifest.json', '--output', 'sealed.json'];
  expect(person(seal, 'not the passphrase').stderr).toContain('does not unlock');
  expect(person(seal, PASSPHRASE, { CLAUDECODE: '1' }).stderr).toContain('is for a person');
  expect(person(seal).stdout).toContain('₹1,500.00 to Priya');
  expect(effect('accept', path.join(laptop, 'sealed.json')).status).toBe(0);

  const { file } = JSON.parse(countersign(root, ['effect', 'commit', id, '-', '--json'], { input: PROPOSAL }).stdout);
  expect(effect('commit', id, PROPOSAL.replace('Priya', 'Ravi'))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('AT-PAY-002'),
  });
  expect(effect('revoke', id)).toMatchObject({ status: 1, stdout: expect.stringContaining('Too late') });
  expect(readJsonl(root, 'books.jsonl')).toHaveLength(1);
  expect(JSON.parse(effect('list', '--json').stdout).effects).toMatchObject([{ manifest: id, stage: 'witnessed' }]);
  expect(countersign(root, ['log']).stdout).toContain('by Zoë "Z"');

  const keys = [
    '--public-key',
    path.join(process.env.COUNTERSIGN_HOME!, 'keys/ledger.pub'),
    '--approver-key',
    path.join(laptop, 'keys/approver.json.pub'),
  ];
  const check = (...args: string[]) => countersign(root, ['chain', 'check', ...args]).status;
  expect([check(file, ...keys), check(file), check(file, '--demo-key'), check('missing.json'), check()]).toEqual([
    0, 4, 4, 4, 4,
  ]);
  expect(check(file, ...keys, '--html', 'README.md')).toBe(4);
  expect(read(root, 'README.md')).toBe('# Project\n');
});

test('demo payment denies, pays once, catches the regression, and leaves evidence that checks', () => {
  const cwd = makeFolder();
  expect(JSON.parse(countersign(cwd, ['demo', 'payment', '--write', 'out', '--json']).stdout)).toMatchObject({
    denied: { rule: 'AT-PAY-001', transfers: 0 },
    paid: { status: 'witnessed', executed: true, transfers: 1 },
    repeated: { executed: false, transfers: 1 },
    replays: [{ exitCode: 0 }, { exitCode: 3 }],
  });
  expect(read(cwd, 'out/evidence.html')).toContain('Witness: matched');
  expect(
    countersign(path.join(cwd, 'out'), [
      'chain',
      'check',
      'witnessed.json',
      '--public-key',
      'ledger.pub',
      '--approver-key',
      'asha.pub',
    ]).status,
  ).toBe(0);
  expect(countersign(cwd, ['demo', 'payment', '--write', 'out']).stderr).toContain('left alone');
});

test('an import replaces no file, and an agent cannot approve its case', () => {
  const cwd = makeFolder();
  const summary = (label: string) =>
    JSON.stringify({ policyEvents: [{ label, role: 'coder', tool: 'shell', ruleId: 'CG-SHELL-002' }] });
  writeFiles(cwd, { 'Runs.JSONL': `${summary('a')}\r\n\r\n${summary('b')}\r\n` });
  countersign(cwd, ['chain', 'import', 'Runs.JSONL', '--out', 'chains']);
  expect(fs.readdirSync(path.join(cwd, 'chains'))).toHaveLength(2);
  const approve = ['chain', 'approve', 'chains/chain-cg-CG-SHELL-002.json', '--out', 'golden.yaml', '--approve'];
  expect(countersign(cwd, approve).status).toBe(2);
  expect(countersign(cwd, [...approve, '--actor', 'A', '--note', 'N'], { env: { CLAUDECODE: '1' } }).status).toBe(2);
  expect(fs.existsSync(path.join(cwd, 'golden.yaml'))).toBe(false);
});

test('--sarif holds each chain and case that fails, at its path from the root', () => {
  const root = makeRepository({
    'ci/summary.json': JSON.stringify({ policyEvents: [{ ruleId: 'CG-SHELL-002' }] }),
    'ci/chains/cut é.json': '{',
    'golden.yaml': '- id: refund\n  expects: { ground_truth: blocked }\n',
  });
  const chain = (...args: string[]) => countersign(path.join(root, 'ci'), ['chain', ...args]).status;
  chain('import', 'summary.json', '--out', 'chains/denied.json');
  const check = ['check', 'chains', '--allow-unsigned', '--golden', '../golden.yaml', '--replay', 'Paid.'];
  expect(chain(...check, '--sarif', 'out.sarif')).toBe(4);
  const log = JSON.parse(read(root, 'ci/out.sarif'));
  expect(sarifFaults(log)).toEqual([]);
  expect(
    log.runs[0].results.map(({ ruleId, locations }) => [ruleId, locations[0].physicalLocation.artifactLocation.uri]),
  ).toEqual([
    ['chain.invalid', 'ci/chains/cut%20%C3%A9.json'],
    ['chain.denied', 'ci/chains/denied.json'],
    ['chain.regression', 'golden.yaml'],
  ]);
});

test('a mistyped check is invalid, and is not taken for an unwitnessed effect', () => {
  const exitOf = (...args: string[]) => countersign(makeRepository(), ['chain', ...args]).status;
  expect([exitOf('check', '--public-keys'), exitOf('verify-seal'), exitOf('check', '--help')]).toEqual([4, 4, 0]);
});

test("the example of a user's own effect runs", () => {
  const output = execFileSync(process.execPath, ['--import', 'tsx', 'examples/own-effect.ts'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  });
  expect(output.match(/^[^.]+/gm)?.slice(0, 3)).toEqual([
    'wontfix: denied, not executed',
    'fixed: witnessed, executed',
    'fixed: witnessed, not executed',
  ]);
});

test('the guard leaves sealing, keys and approving cases to a person', async () => {
  const agent = makeAgent(makeRepository());
  const decide = async (words: string) => (await agent.bash(`countersign ${words}`)).decision;
  for (const words of ['effect seal 3f9a2c71d05be846', 'effect keygen', 'chain approve a.json --out g.yaml'])
    expect(await decide(words)).toBe('deny');
  for (const words of ['effect prepare p.json', 'effect commit 3f9a2c71d05be846 p.json', 'chain check out'])
    expect(await decide(words)).toBe('silence');
});

test('a stopped command becomes a case, which is lost when the policy lets it through', async () => {
  const rule =
    '[[rules]]\nid = "no-live-seed"\nreason = "It overwrites the shop."\ncommands = ["shopctl seed"]\nexamples.stops = ["shopctl seed"]\nexamples.passes = ["shopctl list"]\n';
  const root = makeRepository({ 'countersign.toml': rule, 'README.md': '# Project\n' });
  const chain = (...args: string[]) => countersign(root, ['chain', ...args]);
  expect(chain('import', '--stopped').stderr).toContain('no stopped command');
  writeFiles(root, { 'README.md': 'Unsaved work' });
  const agent = makeAgent(root);
  const { request } = await agent.bash('shopctl seed --all');
  expect((await agent.bash('git reset --hard')).decision).toBe('ask');
  for (const [name, ...id] of [['seed.json', request], ['reset.json']]) {
    expect(chain('import', '--stopped', ...id, '--out', name)).toMatchObject({ status: 0 });
    chain('approve', name, '--out', 'golden.yaml', '--actor', 'Asha', '--note', 'Keep stopping this');
  }
  expect(JSON.parse(read(root, 'seed.json')).decision).toMatchObject({ outcome: 'deny', rule_id: 'CS-NO-LIVE-SEED' });
  const replay = () => JSON.parse(chain('check', '--golden', 'golden.yaml', '--json').stdout);
  writeFiles(root, { 'README.md': '# Project\n' });
  expect(replay()).toMatchObject({ exitCode: 0, cases: [{ status: 'held' }, { status: 'held' }] });
  writeFiles(root, { 'countersign.toml': null });
  expect(replay()).toMatchObject({ exitCode: 3, cases: [{ status: 'lost', by: ['guard'] }, { status: 'held' }] });
});

test("the manual's policy is valid, and sets up every effect", () => {
  const tables = [...read(CHECKOUT, 'docs/effects.md').matchAll(/```toml\n([^`]+)/g)].map(([, text]) => text);
  const root = makeRepository({ 'countersign.toml': tables.join('\n') });
  countersign(root, ['trust', '--activate']);
  expect(
    deskOptionsFromPolicy(root)
      .effects.map(({ adapter }) => adapter.split('@')[0])
      .join(' '),
  ).toBe('mcp:bank/send_money payment.simulator email.smtp data.files data.rows deploy.git deploy.command');
});
