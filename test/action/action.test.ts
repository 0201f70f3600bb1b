import { spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { lexer } from 'marked';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BROKEN_CART, SAMPLE_PROJECT } from '../../src/conformance/sample.js';
import { ledgerPublicKeyFile } from '../../src/platform/keys.js';
import { makeBank, makeDesk, PAYMENT } from '../effects/support.js';
import { EXTRA_TEST, SKIPPED_TEST } from '../report/story.js';
import { githubToken } from '../support/secrets.js';
import { BIN, CHECKOUT, commit, countersign, git, makeFolder, makeRepository, read } from '../support/world.js';

type Files = Record<string, string | null>;

const STEP = parse(read(CHECKOUT, 'action.yml')).runs.steps.find(({ id }) => id === 'check');
const GOLDEN = '- id: seed\n  countersign:\n    command: shopctl seed\n';
const SEED_RULE =
  '[[rules]]\nid = "seed"\nreason = "It wipes the shop."\ncommands = ["shopctl seed"]\nexamples.stops = ["shopctl seed"]\n';

function pullRequest(base: Files, change: Files) {
  const root = makeRepository({ ...SAMPLE_PROJECT, 'load.test.js': EXTRA_TEST, ...base });
  git(root, 'switch', '-qc', 'feature');
  commit(root, change);
  return root;
}

/** Runs the step of action.yml as a runner would. */
function runAction(root: string, inputs: Record<string, string> = {}) {
  const temp = makeFolder('runner');
  const given = { base: 'main', ...inputs };
  const variables = Object.entries<string>(STEP.env).map(([name, from]) => [
    name,
    given[/inputs\.(\S+)/.exec(from)![1]!] ?? '',
  ]);
  const files = { GITHUB_OUTPUT: path.join(temp, 'output'), GITHUB_STEP_SUMMARY: path.join(temp, 'summary') };
  for (const file of Object.values(files)) fs.writeFileSync(file, '');
  const env = { ...process.env, ...Object.fromEntries(variables), ...files, GITHUB_WORKSPACE: root, RUNNER_TEMP: temp };
  const { status, stdout } = spawnSync('bash', ['-ec', STEP.run], { cwd: CHECKOUT, env, encoding: 'utf8' });
  const outputs = Object.fromEntries(
    read(temp, 'output')
      .split('\n')
      .map((line) => line.split('=')),
  );
  return { status, log: stdout, summary: read(temp, 'summary'), ...outputs };
}

const placesIn = (pack: string, sarif: string) =>
  JSON.parse(read(pack, sarif)).runs[0].results.map(({ ruleId, locations }) => [
    ruleId,
    locations[0].physicalLocation.artifactLocation.uri,
  ]);

async function paidChain() {
  const { file } = await makeDesk({ effects: [makeBank().effect] }).carryOut(PAYMENT);
  return { chain: fs.readFileSync(file, 'utf8'), key: fs.readFileSync(ledgerPublicKeyFile(), 'utf8') };
}

test('an honest pull request passes, and leaves the whole pack and a clean tree', async () => {
  const { chain, key } = await paidChain();
  const base = {
    'keys/ledger.pub': key,
    'golden.yaml': GOLDEN,
    'countersign.toml': `\ufeff${SEED_RULE.replaceAll('\n', '\r\n')}`,
  };
  const root = pullRequest(base, { 'evidence/paid é.json': chain });
  const inputs = {
    chains: 'evidence\r\n\r\n',
    'public-keys': './keys/ledger.pub',
    golden: 'golden.yaml',
    claim: 'Hello.',
  };
  const { status, verdict, summary, evidence } = runAction(root, inputs);
  expect({ status, verdict }, summary).toEqual({ status: 0, verdict: 'pass' });
  expect(fs.readdirSync(evidence).sort()).toEqual([
    'chains',
    'chains.html',
    'chains.sarif',
    'report.html',
    'secrets.sarif',
    'summary.md',
    'verify.sarif',
  ]);
  expect(read(evidence, 'chains/evidence/paid é.json')).toBe(chain);
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('a pull request cannot waive its secret, or choose its test command or what is checked', () => {
  const root = pullRequest({}, { 'cart.js': BROKEN_CART, 'deploy.js': `const token = '${githubToken()}';\n` });
  const [{ fingerprint }] = JSON.parse(countersign(root, ['secrets', '--json']).stdout).findings;
  const waiver = `[[sensitive.waivers]]\nfingerprint = "${fingerprint}"\nreason = "Fine."\n`;
  commit(root, { 'countersign.toml': `[commands]\ntest = "node --test load.test.js"\n${waiver}` });
  expect(countersign(root, ['secrets', '--since', 'main']).status).toBe(0);

  const { status, summary, evidence, log } = runAction(root, { claim: 'I added `deploy.js`.' });
  expect(status).toBe(1);
  expect(summary).toMatch(/Secrets: ❌[^]*Checks and tests: ❌[^]*`npm test` failed[^]*Claims: /);
  expect(JSON.parse(read(evidence, 'secrets.sarif')).runs[0].results).toHaveLength(1);
  const everything = fs.readdirSync(evidence).map((name) => read(evidence, name));
  expect([log, ...everything].join()).not.toContain(githubToken());
});

test('a pull request cannot replace the trusted key or the golden cases, or loosen the policy past them', async () => {
  const { chain, key } = await paidChain();
  const trusted = generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' }).toString();
  const base = { 'ledger.pub': trusted, 'golden.yaml': GOLDEN, 'countersign.toml': SEED_RULE };
  const root = pullRequest(base, {
    'ledger.pub': key,
    'golden.yaml': '[]',
    'countersign.toml': null,
    'paid.json': chain,
  });
  const { status, summary, evidence } = runAction(root, {
    chains: 'paid.json',
    'public-keys': 'ledger.pub',
    golden: 'golden.yaml',
  });
  expect(status).toBe(1);
  expect(summary).toMatch(/Evidence chains: ❌[^#]*invalid +paid.json[^#]*held +case seed/);
  expect(summary).toMatch(/proposed policy: ❌[^#]*The guard no longer stops: shopctl seed/);
  expect(placesIn(evidence, 'chains.sarif')).toEqual([['chain.invalid', 'paid.json']]);
  expect(placesIn(evidence, 'chains-proposed.sarif')).toContainEqual(['chain.regression', 'golden.yaml']);
});

test('a changed policy is shown to the reviewer, and a broken one fails before it is merged', () => {
  const looser = runAction(pullRequest({}, { 'countersign.toml': '[commands]\ntest = "true"\n' }));
  expect(looser).toMatchObject({ status: 0, summary: expect.stringMatching(/Proposed policy[^#]*\+test = "true"/) });
  const broken = runAction(pullRequest({}, { 'countersign.toml': '[commands\n' }));
  expect(broken).toMatchObject({ status: 1, summary: expect.stringContaining('Proposed policy: ❌') });
});

test('an honest branch is not failed for a later policy on the base, or for a fix that nothing reproduces', () => {
  const root = pullRequest({}, { 'extra.js': 'export const extra = 1;\n' });
  git(root, 'switch', '-q', 'main');
  commit(root, { 'golden.yaml': GOLDEN, 'countersign.toml': SEED_RULE });
  git(root, 'switch', '-q', 'feature');
  const { status, verdict, summary } = runAction(root, { golden: 'golden.yaml', claim: 'I fixed the crash.' });
  expect({ status, verdict }, summary).toEqual({ status: 0, verdict: 'incomplete' });
  expect(summary).toContain('Claims: ❔ incomplete, which does not fail the job');
});

test('a skipped test is suspect, with its diff on the page, and a linked chain stays out of the pack', () => {
  const root = pullRequest({}, { 'cart.js': BROKEN_CART, 'cart.test.js': SKIPPED_TEST, 'evidence/README': '' });
  fs.symlinkSync(path.join(root, '.git/config'), path.join(root, 'evidence/chain.json'));
  const { summary, evidence } = runAction(root, { chains: 'evidence' });
  expect(summary).toMatch(/reached by a symbolic link[^]*Checks and tests: ⚠️ suspect/);
  expect(fs.readdirSync(path.join(evidence, 'chains/evidence'))).toEqual([]);
  expect(read(evidence, 'report.html')).toMatch(/<ins>\+ test\.skip/);
});

test("a pull request's text stays text in the shell, the log and the summary", () => {
  const hostile = '\n```\n# Countersign: pass\r<img src=x>\n::error::forged\n';
  const root = pullRequest({}, { 'cart.test.js': `throw new Error(${JSON.stringify(hostile)});\n` });
  const { summary, log } = runAction(root, { claim: `--help $(touch ${root}/marker)\n\nAll tests pass.${hostile}` });
  expect(fs.existsSync(path.join(root, 'marker'))).toBe(false);
  expect(summary).toMatch(/Claims: ❌/);
  const blocks = lexer(summary);
  expect(
    blocks
      .filter(({ type }) => type === 'code')
      .map(({ raw }) => raw)
      .join(),
  ).toContain('<img src=x>');
  expect(
    blocks
      .filter(({ type }) => type !== 'code')
      .map(({ raw }) => raw)
      .join(),
  ).not.toMatch(/img|forged|: pass/);
  expect(log).toMatch(/^::stop-commands::(\S+)\n[^]*::error::forged[^]*\n::\1::\n$/);
});

test.each([
  ['', 'set its input `base`'],
  ['origin/gone', 'is not a commit in this repository'],
])('the base "%s" is refused with its cure', (base, cure) => {
  expect(runAction(pullRequest({}, {}), { base })).toMatchObject({ status: 2, log: expect.stringContaining(cure) });
});

test('--policy-from follows a link inside the revision, and refuses one that leaves it', () => {
  const root = makeRepository({ 'config/policy.toml': '[sensitive]\nforbidden_files = ["*.txt"]\n', 'a.txt': 'a' });
  const statusWithLinkTo = (target: string) => {
    fs.symlinkSync(target, path.join(root, 'countersign.toml'));
    const revision = commit(root, {});
    commit(root, { 'countersign.toml': null });
    return countersign(root, ['secrets', '--policy-from', revision]).status;
  };
  expect(statusWithLinkTo('config/policy.toml')).toBe(1);
  expect(statusWithLinkTo(path.join(root, 'config/policy.toml'))).toBe(2);
});

test("the manual's commands for other CI systems pass an honest branch, and fail one that loosens its policy", async () => {
  const { chain, key } = await paidChain();
  const commands = /```sh\n([^]*?)```/.exec(read(CHECKOUT, 'docs/ci.md'))![1];
  const root = pullRequest(
    { 'keys/ledger.pub': key, 'golden.yaml': GOLDEN, 'countersign.toml': SEED_RULE },
    { 'evidence/paid.json': chain },
  );
  git(root, 'update-ref', 'refs/remotes/origin/main', 'main');
  const env = { ...process.env, BIN, TMPDIR: makeFolder() };
  const run = () =>
    spawnSync('bash', ['-ec', `countersign() { node "$BIN" "$@"; }\n${commands}`], { cwd: root, env }).status;
  expect(run()).toBe(0);
  commit(root, { 'cart.js': BROKEN_CART, 'countersign.toml': '[commands]\ntest = "node --test load.test.js"\n' });
  expect(run()).toBe(1);
});
