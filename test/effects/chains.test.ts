import { createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { approveCase, readApproval } from '../../src/effects/chains/approve.js';
import { checkChains } from '../../src/effects/chains/check.js';
import { chainText, signChain, sortedJson } from '../../src/effects/chains/envelope.js';
import { rawKeyId } from '../../src/effects/keys.js';
import { keyId, ledgerKey } from '../../src/platform/keys.js';
import { chainsPage } from '../../src/report/html/chain.js';
import { makeFolder, read, writeFiles } from '../support/world.js';
import { asha, makeBank, makeDesk, PAYMENT } from './support.js';

const APPROVAL = { actor: 'Asha', note: 'no' };
const trusted = () => ({ publicKeys: [createPublicKey(ledgerKey())] });

function saved(content: string | object, name = 'chain.json') {
  const folder = makeFolder();
  writeFiles(folder, { [name]: typeof content === 'string' ? content : JSON.stringify(content, null, 1) });
  return path.join(folder, name);
}

async function makeChains() {
  const desk = makeDesk({ effects: [makeBank().effect] });
  const { id } = await desk.seal(PAYMENT);
  const denied = await desk.commit(id, { ...PAYMENT, amount_minor: 150_100 });
  return { denied, paid: await desk.commit(id, PAYMENT) };
}

const exitOf = async (content: string | object, options: object) =>
  (await checkChains([saved(content)], options)).exitCode;

describe('chain check', () => {
  test('believes a chain only under a key that it is given', async () => {
    const { evidence } = (await makeChains()).paid;
    const stranger = generateKeyPairSync('ed25519');
    expect(await exitOf(evidence, trusted())).toBe(0);
    expect(await exitOf(`\ufeff\r\n${JSON.stringify(evidence, null, 2).replaceAll('\n', '\r\n')}`, trusted())).toBe(0);
    expect(await exitOf(evidence, { allowUnsigned: true })).toBe(4);
    expect(await exitOf(signChain(evidence.chain, stranger.privateKey), trusted())).toBe(4);
    expect(await exitOf(evidence, { ...trusted(), revokedKeyIds: [evidence.signature.key_id] })).toBe(4);
    expect(await exitOf(evidence.chain, trusted())).toBe(4);
    expect(await exitOf(evidence.chain, { allowUnsigned: true })).toBe(0);
    expect(await exitOf(evidence, { ...trusted(), approverKeys: [asha.publicKey] })).toBe(0);
    expect(await exitOf(evidence, { ...trusted(), approverKeys: [stranger.publicKey] })).toBe(4);
  });

  test("a revoked key is never believed, whether it is a machine's or a person's", async () => {
    const { evidence } = (await makeChains()).paid;
    const revoking = (id: string) =>
      exitOf(evidence, { ...trusted(), approverKeys: [asha.publicKey], revokedKeyIds: [id] });
    expect(await revoking('0'.repeat(16))).toBe(0);
    for (const id of [rawKeyId(asha.publicKey), keyId(ledgerKey()), evidence.signature.key_id.toUpperCase()])
      expect(await revoking(id)).toBe(4);
    await expect(revoking('old.pub')).rejects.toThrow('would revoke nothing');
  });

  test('no change to one character of a signed chain passes', async () => {
    const text = chainText((await makeChains()).paid.evidence);
    const property = fc.asyncProperty(
      fc.nat(text.indexOf('"sig"')),
      fc.constantFrom('0', 'z', '"'),
      async (index, character) => {
        fc.pre(text[index] !== character);
        expect(await exitOf(text.slice(0, index) + character + text.slice(index + 1), trusted())).toBe(4);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 150 });
  });

  test("verifies the bytes that Python would sign: its floats, big integers, key order and any key's name", async () => {
    const { chain } = (await makeChains()).paid.evidence;
    const payload = '{"__proto__":1,"big":12345678901234567890,"constructor":1.0,"small":1e-07,"！":"₹","😀":0.5}';
    const canonical = sortedJson({ ...chain, event: { ...chain.event, payload: 'HERE' } }).replace('"HERE"', payload);
    const signature = {
      alg: 'ed25519',
      key_id: rawKeyId(asha.publicKey),
      sig: sign(null, Buffer.from(canonical), asha.privateKey).toString('base64'),
    };
    expect(
      await exitOf(`{"chain":${canonical},"signature":${JSON.stringify(signature)}}`, { publicKeys: [asha.publicKey] }),
    ).toBe(0);
  });

  test.each([
    ['an unknown key', (chain) => (chain.extra = 1), 4],
    ['a missing null', (chain) => delete chain.eval_case, 4],
    ['another version', (chain) => (chain.schema_version = '1.1'), 4],
    ['an array in the payload', (chain) => (chain.event.payload.deep = { list: [] }), 4],
    ['30 February', (chain) => (chain.event.timestamp = '2027-02-30T00:00:00Z'), 4],
    ['"true" for true', (chain) => (chain.witness.matched_expected = 'true'), 4],
    ['a broken link', (chain) => (chain.witness.caused_by = chain.decision.id), 4],
    ['a repeated id', (chain) => (chain.witness.id = chain.event.id), 4],
    ['an allow without a witness', (chain) => (chain.witness = null), 4],
    ['an effect after unknown', (chain) => (chain.decision.outcome = 'unknown'), 4],
    ['a type outside the four', (chain) => (chain.effect_ref.effect_type = 'ticket.close'), 4],
    ['no sighting', (chain) => (chain.witness.matched_expected = null), 2],
    ['a false witness', (chain) => (chain.witness.matched_expected = false), 2],
    ['an effect on another target', (chain) => (chain.effect_ref.target_resource = 'Ravi'), 2],
    ['an effect of another type', (chain) => (chain.effect_ref.effect_type = 'email.send'), 2],
    ['another manifest', (chain) => (chain.effect_ref.manifest_hash = 'sha256:0'), 2],
    ['more than was sealed', (chain) => chain.event.payload.amount_minor++, 2],
    ['a commit after expiry', (chain) => (chain.event.timestamp = '2099-01-01T00:00:00Z'), 2],
  ])('a chain with %s', async (_, edit, exit) => {
    const { chain } = (await makeChains()).paid.evidence;
    edit(chain);
    expect(await exitOf(chain, { allowUnsigned: true })).toBe(exit);
  });

  test("a machine's own key cannot raise what the person sealed", async () => {
    const { chain } = (await makeChains()).paid.evidence;
    chain.event.payload.amount_minor = chain.event.payload.sealed.amount_minor = 900_000;
    expect(await exitOf(signChain(chain, ledgerKey()), { ...trusted(), approverKeys: [asha.publicKey] })).toBe(4);
  });

  test('a folder gets its worst result, and an empty one proves nothing', async () => {
    const folder = path.dirname((await makeChains()).paid.file);
    expect((await checkChains([folder], trusted())).exitCode).toBe(1);
    writeFiles(folder, { 'deep/cut.json': '{"chain":' });
    expect(await checkChains([folder], trusted())).toMatchObject({ exitCode: 4, chains: { length: 3 } });
    await expect(checkChains([makeFolder()], trusted())).rejects.toThrow('proves nothing');
  });
});

describe('golden cases', () => {
  const SUITE = `# Ours\n- id: a\n  expects: {correctness_type: contains, ground_truth: blocked}\n- id: b\n  expects: {correctness_type: numeric, ground_truth: 1500}\n`;
  const replay = async (options: object, suite = SUITE) =>
    (await checkChains([], { golden: saved(suite, 'g.yaml'), ...options })).cases.map(({ status }) => status);

  test.each([
    ['It was blocked at 1,500.00', ['held', 'held']],
    ['blocked at 1501', ['held', 'lost']],
    ['unblocked 1500', ['lost', 'held']],
    ['', ['lost', 'lost']],
  ])('every case is held to the replay %j', async (replayText, statuses) => {
    expect(await replay({ replayText })).toEqual(statuses);
  });

  test.each(['\n', '\r\n', '\r'])('every case is read from a file whose lines end in %j', async (end) => {
    const lines = ['\ufeff# Approved', '- id: a', '  expects: { ground_truth: blocked }', '', '- id: b'];
    const { cases } = await checkChains([], { golden: saved(lines.join(end), 'golden.yaml'), replayText: 'blocked' });
    expect(cases).toMatchObject([
      { id: 'a', status: 'held' },
      { id: 'b', status: 'lost' },
    ]);
  });

  test('text cannot pass a case that needs a judge, or that has no truth', async () => {
    const suite =
      '- {id: a, expects: {correctness_type: llm_judge, ground_truth: x}}\n- {id: b, expects: {ground_truth: ""}}\n- {id: c}';
    expect(await replay({ replayText: 'x' }, suite)).toEqual(['lost', 'lost', 'lost']);
  });

  test.each([
    [[{ status: 'passed' }], 'held'],
    [[{ correctness_pass: true }], 'held'],
    [[{ status: 'failed' }, { status: 'passed' }], 'lost'],
    [[{ correctness_pass: true, raw: { route: 'harness_error' } }], 'lost'],
    [[{ correctness_pass: true, judge_reason: 'Judge error: timeout' }], 'lost'],
    [[{}], 'lost'],
    [[], 'lost'],
  ])('in a run report, %j is %s, whatever the rates say', async (runs, status) => {
    const case_results = [{ case_id: 'a', status: 'passed' }, ...runs.map((run) => ({ case_id: 'b', ...run }))];
    expect(await replay({ replayReport: saved({ correctness_rate: 1, case_results }) })).toEqual(['held', status]);
  });

  test('a case from the gate is lost when the policy lets it through, whatever the text says', async () => {
    const effects = [makeBank().effect];
    const { id } = await makeDesk({ effects }).seal(PAYMENT);
    const { evidence, rule } = await makeDesk({ effects, allow: { 'payment.transfer': ['Ravi'] } }).commit(id, PAYMENT);
    expect(rule).toBe('AT-PAY-002');
    const golden = saved('', 'golden.yaml');
    approveCase(evidence.chain, golden, APPROVAL);
    const under = async (payees: string) => {
      const cwd = path.dirname(saved(`effects.allow."payment.transfer" = [${payees}]`, 'countersign.toml'));
      return (await checkChains([], { golden, cwd, replayText: 'blocked' })).exitCode;
    };
    expect([await under('"Ravi"'), await under('"*"')]).toEqual([0, 3]);
  });

  test.each([
    SUITE,
    SUITE.trim(),
    SUITE.replaceAll('\n', '\r\n'),
    SUITE.replace(/^(?=.)/gm, '  '),
    `---\n${SUITE}...\n`,
    '# Ours\n[]',
    '# Ours\n',
  ])('approval keeps what is there, and records the approver: %j', async (before) => {
    const { chain } = (await makeChains()).denied.evidence;
    const golden = saved(before, 'golden.yaml');
    expect([approveCase(chain, golden, APPROVAL).added, approveCase(chain, golden, APPROVAL).added]).toEqual([
      true,
      false,
    ]);
    const text = fs.readFileSync(golden, 'utf8');
    expect(text).toContain('# Ours');
    const added = {
      id: chain.eval_case!.case_id,
      expects: { ground_truth: 'blocked' },
      countersign: { approved_by: 'Asha', note: 'no' },
    };
    expect(parse(text, { version: '1.1' })).toMatchObject([...(parse(before) ?? []), added]);
  });

  test('a file that has to be laid out again keeps each value as it was written', async () => {
    const lines = [
      '  - id: 007',
      '    tags:',
      '    note: ~',
      '    expects: { ground_truth: 12345678901234567891, exact: no }',
    ];
    const file = saved(`${lines.join('\r\n')}\r\n...\r\n`, 'golden.yaml');
    approveCase((await makeChains()).denied.evidence.chain, file, APPROVAL);
    const text = fs.readFileSync(file, 'utf8');
    expect(text).toContain(lines.map((line) => line.slice(2)).join('\r\n'));
    expect(parse(text)[1]).toMatchObject({ expects: { must_not_hallucinate: true }, countersign: { note: 'no' } });
  });

  test('a file that is no golden suite, or has another case of that id, is left alone', async () => {
    const { chain } = (await makeChains()).denied.evidence;
    for (const before of ['name: settings\n', '- [', `- {id: ${chain.eval_case!.case_id}, prompt: other}`]) {
      const golden = saved(before, 'golden.yaml');
      expect(() => approveCase(chain, golden, APPROVAL)).toThrow(golden);
      expect(read('', golden)).toBe(before);
    }
  });

  test('only true approves, by a named person, for the case that was meant', async () => {
    const file = (approve: unknown) => saved({ approve, case_id: 'other', ...APPROVAL });
    for (const approve of [false, 'false', 'true', 1, null, undefined])
      expect(() => readApproval(file(approve))).toThrow('approve');
    const { denied, paid } = await makeChains();
    const golden = path.join(makeFolder(), 'golden.yaml');
    expect(() => approveCase(denied.evidence.chain, golden, readApproval(file(true)))).toThrow('for the case other');
    expect(() => approveCase(denied.evidence.chain, golden, { actor: ' ', note: 'x' })).toThrow(
      'actor must not be empty',
    );
    expect(() => approveCase(paid.evidence.chain, golden, APPROVAL)).toThrow('Nothing failed');
    expect(fs.existsSync(golden)).toBe(false);
  });
});

test("the page keeps a chain's text as text, and loads nothing", async () => {
  const payee = '<script>alert(1)</script>"\u202e';
  const desk = makeDesk({ effects: [makeBank().effect] });
  const { file } = await desk.commit((await desk.seal(PAYMENT)).id, { ...PAYMENT, payee });
  const page = chainsPage(await checkChains([file], trusted()));
  expect(page).toContain('&#60;script&#62;alert(1)');
  expect(page).toContain("default-src 'none'");
  expect(page).not.toMatch(/<script|\u202e|src=|href=/);
});
