import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { chainText, readChain } from '../../src/effects/chains/envelope.js';
import { countersign, makeFolder, read, writeFiles } from '../support/world.js';

// Other projects' own files. They are kept beside the checkout, and are not copied into it.
const SAMPLES = process.env.TEST_SAMPLES!;
if (!SAMPLES) throw new Error('Run these tests with .ci/scores, which finds the samples.');
const used = new Set<string>();

function sample(name: string) {
  used.add(name);
  return path.join(SAMPLES, name);
}

describe("other tools' samples", () => {
  const cwd = makeFolder();
  const chain = (...args: string[]) => countersign(cwd, ['chain', ...args]);
  const check = (file: string, ...args: string[]) => chain('check', file, '--allow-unsigned', ...args).status;

  test.each([
    ['allow_priya', 0],
    ['deny_amount', 1],
    ['unknown_policy', 1],
  ])('%s is canonical, and exits %i', (name, exit) => {
    const file = sample(`agenttrust/${name}.json`);
    expect(chainText(readChain(file))).toBe(read('', file));
    expect([check(file), chain('check', file).status]).toEqual([exit, 4]);
  });

  test.each([
    ['agenttrust/ae_failed_trace', 1, 'unknown', null, 'failed'],
    ['agenttrust/ae_nocapture', 1, 'unknown', null, undefined],
    ['agenteval/trace-envelope', 1, 'unknown', null, 'failed'],
    ['agenttrust/ks_mismatch', 2, 'allow', null, 'blocked'],
    ['agenttrust/ks_unwitnessed', 1, 'unknown', null, undefined],
    ['karmasakshi/regression-fixture', 2, 'allow', null, 'blocked'],
    ['agenttrust/cg_deny', 1, 'deny', 'CG-SHELL-001', 'blocked'],
    ['agenttrust/cg_shell_only', 1, 'unknown', null, undefined],
    ['agenttrust/cg_missing', 1, 'unknown', null, undefined],
  ])('%s is imported, and exits %i', (name, exit, outcome, rule_id, truth) => {
    const out = path.join(cwd, `${path.basename(name)}.json`);
    expect(chain('import', sample(`${name}.json`), '--out', out).status).toBe(0);
    const { decision, eval_case } = readChain(out).chain;
    expect(decision).toMatchObject({ outcome, rule_id });
    expect([check(out), eval_case?.expects.ground_truth]).toEqual([exit, truth]);
  });

  test("a trace's import and its approved case are AgentTrust's own", () => {
    const file = sample('agenttrust/chain-approve.json');
    expect(chain('import', sample('agenttrust/ae_failed_trace.json')).stdout).toBe(chainText(readChain(file)));
    const approve = ['approve', file, '--out', 'golden.yaml', '--approve', '--actor', 'Asha', '--note', 'Seen'];
    expect(chain(...approve, '--approval-file', sample('agenttrust/approval-false.json')).status).toBe(2);
    expect(fs.existsSync(path.join(cwd, 'golden.yaml'))).toBe(false);
    expect(chain(...approve).status).toBe(0);
    const golden = sample('agenttrust/cases-approve.yaml');
    expect(parse(read(cwd, 'golden.yaml'))).toEqual([
      { ...parse(read('', golden))[0], countersign: expect.objectContaining({ approved_by: 'Asha' }) },
    ]);
    const replay = (text: string) => check(sample('agenttrust/allow_priya.json'), '--golden', golden, '--replay', text);
    expect([replay('it failed'), replay('it FAILED'), replay('done')]).toEqual([0, 3, 3]);
  });

  test("AgentEval's suite holds under its report, and not once a case is lost", () => {
    const report = sample('agenteval/baseline.json');
    writeFiles(cwd, { 'worse.json': read('', report).replace(/"passed"(?![^]*"passed")/, '"failed"') });
    const replay = (file: string) =>
      chain('check', '--golden', sample('agenteval/cases.yaml'), '--replay-report', file).status;
    expect([replay(report), replay('worse.json')]).toEqual([0, 3]);
  });

  test("KarmaSakshi's hash and signatures verify, within the grant's window and unedited", () => {
    const [manifest, grant, key] = ['sealed-manifest', 'grant', 'public-key'].map((name) =>
      sample(`karmasakshi/${name}.json`),
    ) as [string, string, string];
    const issued = JSON.parse(read('', grant)).issued_at;
    const verify = (files = [manifest, grant], at = issued) =>
      chain('verify-seal', files[0]!, '--grant', files[1]!, '--public-key', key, '--at', at).status;
    writeFiles(cwd, {
      'm.json': read('', manifest).replace('"fee_minor_units": 0', '"fee_minor_units": 1'),
      'g.json': read('', grant).replace('"max_uses": 1', '"max_uses": 2'),
    });
    expect([
      verify(),
      verify(['m.json', grant]),
      verify([manifest, 'g.json']),
      verify(undefined, '2099-01-01T00:00:00Z'),
    ]).toEqual([0, 4, 4, 1]);
  });

  test('no sample is left out', () => {
    const all = fs
      .readdirSync(SAMPLES, { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(json|yaml)$/.test(name));
    expect([...used].sort()).toEqual(all.sort());
  });
});
