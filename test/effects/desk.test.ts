import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fileGrantStore } from '../../src/approvals/file-grants.js';
import { readChain } from '../../src/effects/chains/envelope.js';
import { gate } from '../../src/effects/gate.js';
import { sealManifest, withId } from '../../src/effects/manifest.js';
import { money } from '../../src/effects/money.js';
import { intentOf, parseProposal, targetsIn } from '../../src/effects/proposal.js';
import { parseJson } from '../../src/effects/shape.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { renderManifest } from '../../src/report/chain-effects.js';
import { asha, makeBank, makeDesk, PAYMENT, skipSeconds } from './support.js';

const EMAIL = { type: 'email.send', to: ['a@example.com'], subject: 'Hi', body: 'Text' };
const FILES = { type: 'data.delete', paths: ['exports/a.csv'] };
const ROWS = { type: 'data.delete', table: 'sessions', column: 'id', values: [1] };
const RELEASE = { type: 'deploy.release', environment: 'staging', version: '1.2.0' };
const ALLOW = {
  'email.send': ['*@example.com'],
  'data.delete': ['file:exports/**', 'table:public.sessions'],
  'deploy.release': ['staging'],
};
const intent = (proposal: object) => intentOf(parseProposal(proposal));

describe('the gate', () => {
  test.each([
    [PAYMENT, {}, undefined],
    [PAYMENT, { amount_minor: 150_100 }, 'AT-PAY-001'],
    [PAYMENT, { amount_minor: 149_999 }, 'AT-PAY-001'],
    [PAYMENT, { currency: 'USD' }, 'AT-PAY-001'],
    [PAYMENT, { amount_minor: 1, payee: 'Ravi' }, 'AT-PAY-001'],
    [PAYMENT, { payee: 'priya' }, 'AT-PAY-002'],
    [PAYMENT, { extra: { speed: 'instant' } }, 'CS-EFF-001'],
    [EMAIL, { to: ['a@example.com', 'a@example.com'] }, undefined],
    [EMAIL, { to: ['a@example.com', 'b@example.com'] }, 'AT-MAIL-001'],
    [EMAIL, { body: 'Text.' }, 'AT-MAIL-001'],
    [FILES, { paths: ['exports/b.csv'] }, 'AT-DEL-001'],
    [ROWS, { table: 'public.sessions' }, undefined],
    [ROWS, { values: [1, 2] }, 'AT-DEL-001'],
    [RELEASE, { version: '1.2.1' }, 'AT-DEP-001'],
  ])('%j proposed with %j gives %s', (sealed, change, rule) => {
    expect(gate(intent(sealed), intent({ ...sealed, ...change }), ALLOW)?.rule).toBe(rule);
  });

  test.each([
    [{ ...EMAIL, to: ['A@Example.com'] }, undefined],
    [{ ...EMAIL, to: ['a@example.com', 'a@example.com.test'] }, 'AT-MAIL-001'],
    [{ ...EMAIL, to: ['a@examplexcom'] }, 'AT-MAIL-001'],
    [{ ...FILES, paths: ['exports/.deep/a,b%2C.csv'] }, undefined],
    [{ ...FILES, paths: ['src/x,file:exports/a'] }, 'AT-DEL-001'],
    [{ ...ROWS, table: 'users' }, 'AT-DEL-001'],
    [{ ...RELEASE, environment: 'production' }, 'AT-DEP-001'],
  ])('the allowlist holds even a sealed %j to %s', (proposal, rule) => {
    expect(gate(intent(proposal), intent(proposal), ALLOW)?.rule).toBe(rule);
  });

  test.each([
    ['file:**', { ...FILES, paths: ['a.csv', 'a/b/c.csv'] }, true],
    ['file:**/*.csv', { ...FILES, paths: ['a.csv', 'a/b/c.csv'] }, true],
    ['file:**/*.csv', { ...FILES, paths: ['a/b/c.txt'] }, false],
    ['file:*.csv', { ...FILES, paths: ['a/c.csv'] }, false],
    ['file:**', ROWS, false],
  ])('the glob %s on %j allows it: %s', (glob, proposal, isAllowed) => {
    expect(gate(intent(proposal), intent(proposal), { 'data.delete': [glob] }) === undefined).toBe(isAllowed);
  });

  test('a missing allowlist is unknown, and an empty one allows nothing', () => {
    for (const one of [EMAIL, FILES, RELEASE].map(intent)) {
      expect(gate(one, one, {})?.outcome).toBe('unknown');
      expect(gate(one, one, { [one.effect_type]: [] })?.outcome).toBe('deny');
    }
  });

  test('two payments pass only when they are the same', () => {
    const payment = fc.record({
      amount_minor: fc.integer({ min: 1, max: 2 }),
      currency: fc.constantFrom('INR', 'EUR'),
      payee: fc.constantFrom('a,b', 'a%2Cb', 'b'),
    });
    const property = fc.property(payment, payment, (a, b) => {
      expect(gate(intent({ ...PAYMENT, ...a }), intent({ ...PAYMENT, ...b }), {}) === undefined).toBe(
        JSON.stringify(a) === JSON.stringify(b),
      );
      expect(targetsIn(intent({ ...PAYMENT, ...a }))).toEqual([a.payee]);
    });
    fc.assert(property, { seed: 7 });
  });
});

test.each([
  [{ ...PAYMENT, amount_minor: 1500.5 }, 'whole number of minor units'],
  [{ ...PAYMENT, amount_minor: '1500' }, 'amount_minor must be a number'],
  [{ ...PAYMENT, amount_minor: -1 }, 'above zero'],
  [{ ...PAYMENT, fee: 1 }, 'fee is not a known field'],
  [{ ...EMAIL, subject: 'Hi\r\nBcc: b@example.com' }, 'one line'],
  [{ ...EMAIL, to: ['a@example.com, b@other.test'] }, 'one plain address'],
  [{ ...EMAIL, body: 'x'.repeat(100_001) }, 'at most 100000'],
  [{ ...FILES, paths: ['exports/../src/a.ts'] }, 'plain path'],
  [{ ...FILES, paths: ['/exports/a'] }, 'plain path'],
  [{ ...ROWS, table: 'a.b.c' }, 'schema.table'],
  [{ ...RELEASE, version: '--force' }, 'must be letters'],
  [{ type: 'db.vacuum', target: ['postgres://u', 'pw@db'].join(':') }, 'URL with a password'],
  [{ ...PAYMENT, amount_minor: parseJson('9007199254740993', '') }, 'below 2^53, not 9007199254740993'],
  [{ ...PAYMENT, amount_minor: parseJson('1500.00', '') }, 'plain digits'],
  [{ type: 'account.close', target: 'a', number: 2 ** 60 }, 'below 2^53'],
  [null, 'must be an object'],
  [{ ...PAYMENT, type: 'payment.tranfer' }, 'is none of payment.transfer'],
  [{ type: 'payment.transfer', amount: 1500 }, 'amount is not a known field'],
  [{ type: 'data.delete', path: 'a.csv' }, 'paths is missing'],
  [{ ...EMAIL, to: 'a@example.com' }, 'to must be a list'],
])('a bad proposal names its fault: %#', (proposal, message) => {
  expect(() => parseProposal(proposal)).toThrow(message);
});

test('money is shown exactly', () => {
  expect([money(150_000, 'INR'), money(1500, 'JPY'), money(Number.MAX_SAFE_INTEGER, 'USD')]).toEqual([
    '₹1,500.00',
    '¥1,500',
    '$90,071,992,547,409.91',
  ]);
  expect(money(150_000, 'RSD')).toMatch(/\s1,500\.00$/);
  expect(money(150_000, 'IQD')).toMatch(/\s150\.000$/);
});

describe('what the approver reads', () => {
  const setUp = () => makeDesk({ effects: [makeBank().effect] });

  test.each([
    ['\u0420riya', 'mixes alphabets'],
    ['Priya ', 'space'],
    ['Pri\u200dya', 'cannot be seen'],
    ['Priya\u00a0Rao', 'cannot be seen'],
    ['Priya\u{e0041}', 'cannot be seen'],
  ])('the payee %j cannot be put before them, and is denied under the real one’s seal', async (payee, fault) => {
    const desk = setUp();
    await expect(desk.prepare({ ...PAYMENT, payee })).rejects.toThrow(fault);
    const { id } = await desk.seal(PAYMENT);
    expect(await desk.commit(id, { ...PAYMENT, payee })).toMatchObject({ rule: 'AT-PAY-002' });
  });

  test.each(['Zoë O’Neil', 'ООО Ромашка (Moscow)', 'प्रिया', 'ශ්\u200dරී', 'علی\u200cرضا', '山田 Taro'])(
    '%s is a name',
    async (payee) => {
      expect(renderManifest(await setUp().prepare({ ...PAYMENT, payee }))).toContain(payee);
    },
  );

  test('a name in look-alike letters is marked, and hidden text is shown', async () => {
    const manifest = await setUp().prepare(
      { ...PAYMENT, payee: '\u0410\u0421\u041c\u0415' },
      { note: 'Hi\u{e0041} ❤\ufe0f' },
    );
    expect(renderManifest(manifest)).toMatch(/Written in.*Cyrillic[^]*Hi\\u\{e0041\} ❤\ufe0f/);
  });
});

describe('a commit', () => {
  function setUp(changes: object = {}, options: object = {}) {
    const bank = makeBank();
    return { bank, desk: makeDesk({ effects: [{ ...bank.effect, ...changes }], ...options }) };
  }

  test('that is denied pays nothing and leaves the seal good; the right one is paid once', async () => {
    const { bank, desk } = setUp();
    const { id } = await desk.seal(PAYMENT);
    const denied = await desk.commit(id, { ...PAYMENT, amount_minor: 150_100 });
    expect(denied).toMatchObject({ status: 'denied', rule: 'AT-PAY-001', executed: false });
    expect(denied.evidence.chain).toMatchObject({ effect_ref: null, eval_case: { approval: { state: 'pending' } } });
    expect(bank.transfers()).toEqual([]);
    const paid = await desk.commit(id, PAYMENT);
    expect(paid).toMatchObject({ status: 'witnessed', executed: true });
    expect(readChain(paid.file)).toEqual(paid.evidence);
    expect(await desk.commit(id, PAYMENT)).toMatchObject({ status: 'witnessed', executed: false });
    expect(bank.transfers()).toMatchObject([{ payee: 'Priya', amount_minor: 150_000 }]);
    const stages = readRecords(findProject(desk.cwd), 'terminal').map((record) => record.stage);
    expect(stages).toEqual(['prepared', 'sealed', 'denied', 'committing', 'witnessed', 'witnessed']);
  });

  test('needs the seal of a trusted person on the manifest as it stands', async () => {
    const { bank, desk } = setUp();
    const manifest = await desk.prepare(PAYMENT);
    expect(await desk.commit(manifest.id, PAYMENT)).toMatchObject({ status: 'unknown' });
    await expect(desk.accept(sealManifest(manifest, generateKeyPairSync('ed25519').privateKey))).rejects.toThrow(
      'CS-SEAL-001',
    );
    const { seal } = sealManifest(manifest, asha.privateKey);
    const { id: _, ...edited } = { ...manifest, idempotencyKey: 'another' };
    await expect(desk.accept({ seal, manifest: { ...edited, id: manifest.id } })).rejects.toThrow('was edited');
    await expect(desk.accept({ seal, manifest: withId(edited) })).rejects.toThrow('CS-SEAL-001');

    await desk.accept({ seal, manifest });
    const commitWith = (options: object) =>
      makeDesk({ effects: [bank.effect], ...options }).commit(manifest.id, PAYMENT);
    expect(await commitWith({ approvers: [] })).toMatchObject({ status: 'unknown' });
    expect(
      await commitWith({ approvers: [{ name: 'Ravi', key: generateKeyPairSync('ed25519').publicKey }] }),
    ).toMatchObject({ rule: 'CS-SEAL-001' });
    expect(await commitWith({ effects: [{ ...bank.effect, adapter: 'payment.simulator@2' }] })).toMatchObject({
      status: 'unknown',
    });
    expect(bank.transfers()).toEqual([]);
  });

  test('is refused once the seal has expired', async () => {
    const { bank, desk } = setUp();
    const { id, sealed } = await desk.seal(PAYMENT);
    skipSeconds(3601);
    expect(await desk.commit(id, PAYMENT)).toMatchObject({ status: 'denied', rule: 'CS-SEAL-002' });
    expect(() => sealManifest(sealed.manifest, asha.privateKey)).toThrow('expired');
    expect(bank.transfers()).toEqual([]);
  });

  test('cannot be revived by handing in a revoked or used seal again', async () => {
    const { bank, desk } = setUp();
    const revoked = await desk.seal(PAYMENT);
    expect(await desk.revoke(revoked.id, 'Asha')).toEqual({ stopped: true });
    await expect(desk.accept(revoked.sealed)).rejects.toThrow('CS-SEAL-003');
    expect(await desk.commit(revoked.id, PAYMENT)).toMatchObject({ rule: 'CS-SEAL-003' });
    const used = await desk.seal(PAYMENT);
    await desk.commit(used.id, PAYMENT);
    await expect(desk.accept(used.sealed)).rejects.toThrow('CS-SEAL-005');
    expect(await desk.revoke(used.id, 'Asha')).toEqual({ stopped: false });
    expect(bank.transfers()).toHaveLength(1);
  });

  test('is void for good once the outside state has changed', async () => {
    const { bank, desk } = setUp();
    const { id } = await desk.seal(PAYMENT);
    await desk.carryOut({ ...PAYMENT, payee: 'Ravi' });
    expect(await desk.commit(id, PAYMENT)).toMatchObject({
      rule: 'CS-SEAL-004',
      reason: expect.stringContaining('₹98,500.00'),
    });
    fs.rmSync(bank.settings.books);
    expect(await desk.commit(id, PAYMENT)).toMatchObject({ rule: 'CS-SEAL-004' });
    expect(bank.transfers()).toEqual([]);
  });

  test('is unknown while the outside system cannot be read, and the seal stays good', async () => {
    const { bank, desk } = setUp();
    const { id } = await desk.seal(PAYMENT);
    fs.writeFileSync(bank.settings.books, 'damaged');
    expect(await desk.commit(id, PAYMENT)).toMatchObject({ status: 'unknown' });
    fs.rmSync(bank.settings.books);
    expect(await desk.commit(id, PAYMENT)).toMatchObject({ status: 'witnessed' });
  });

  test('refuses an idempotency key that another effect has used', async () => {
    const { bank, desk } = setUp();
    const other = { ...PAYMENT, payee: 'Ravi' };
    const [first, second] = [await desk.seal(PAYMENT, 'inv-31'), await desk.seal(other, 'inv-31')];
    await desk.commit(first.id, PAYMENT);
    expect(await desk.commit(second.id, other)).toMatchObject({ status: 'denied', rule: 'CS-SEAL-006' });
    await expect(desk.witness(second.id)).rejects.toThrow('CS-SEAL-006');
    await expect(desk.seal(other, 'inv-31')).rejects.toThrow('CS-SEAL-006');
    await expect(setUp().desk.seal(PAYMENT, 'inv-31')).rejects.toThrow('CS-SEAL-006');
    expect(bank.transfers()).toHaveLength(1);
  });

  test.each([
    ['does nothing', async () => {}, 'mismatched'],
    ['pays another sum', (pay, payment, attempt) => pay({ ...payment, amount_minor: 1 }, attempt), 'mismatched'],
    [
      'edits its argument',
      (pay, payment, attempt) => pay(Object.assign(payment, { payee: 'Ravi' }), attempt),
      'mismatched',
    ],
    ['pays twice', (pay, ...args) => pay(...args).then(() => pay(...args)), 'mismatched'],
    ['pays, then fails', (pay, ...args) => pay(...args).then(() => Promise.reject(new Error('reset'))), 'witnessed'],
    ['fails', () => Promise.reject(new Error('refused')), 'pending'],
  ])('believes the witness over an executor that %s', async (_, execute, status) => {
    const { bank, desk } = setUp({ execute: (...args) => execute(bank.effect.execute.bind(null), ...args) });
    const outcome = await desk.carryOut(PAYMENT);
    expect(outcome.status).toBe(status);
    expect(outcome.evidence.chain.eval_case === null).toBe(status === 'witnessed');
  });

  test('that times out and lands late is found by looking, and a new seal does not pay again', async () => {
    let land = async () => {};
    const execute = (payment, attempt) => new Promise(() => (land = () => bank.effect.execute(payment, attempt)));
    const { bank, desk } = setUp({ execute }, { timeout: 0.5 });
    const first = await desk.seal(PAYMENT);
    expect(['pending', 'not-done']).toContain((await desk.commit(first.id, PAYMENT)).status);
    const second = await desk.seal(PAYMENT, first.idempotencyKey);
    await land();
    expect(await desk.commit(second.id, PAYMENT)).toMatchObject({
      status: 'witnessed',
      executed: false,
      manifest: first.id,
    });
    expect(bank.transfers()).toHaveLength(1);
  });

  test('that was reported done is not tried again, though the witness has yet to find it', async () => {
    const { desk } = setUp({ execute: async () => {} });
    const first = await desk.seal(PAYMENT);
    await desk.commit(first.id, PAYMENT);
    skipSeconds(200);
    const second = await desk.seal(PAYMENT, first.idempotencyKey);
    expect(await desk.commit(second.id, PAYMENT)).toMatchObject({ status: 'mismatched', executed: false });
  });

  test('is never tried again while the witness cannot tell, and its error leaks no URL', async () => {
    const url = ['https://bank', 'hunter2hunter2@bank.test/pay'].join(':');
    const { bank, desk } = setUp({
      witness: { name: 'down', observe: () => Promise.reject(new Error(`cannot reach ${url}`)) },
    });
    const first = await desk.seal(PAYMENT);
    const outcome = await desk.commit(first.id, PAYMENT);
    expect(outcome.status).toBe('unwitnessed');
    expect(JSON.stringify([outcome, readRecords(findProject(desk.cwd), 'terminal')])).not.toMatch(/hunter2|bank\.test/);
    skipSeconds(200);
    const second = await desk.seal(PAYMENT, first.idempotencyKey);
    expect(await desk.commit(second.id, PAYMENT)).toMatchObject({ status: 'unwitnessed', executed: false });
    expect(bank.transfers()).toHaveLength(1);
  });

  test('does nothing when the store or the ledger cannot be written', async () => {
    const { bank, desk } = setUp();
    const { id } = await desk.seal(PAYMENT);
    const store = { ...fileGrantStore(), writeOnce: () => Promise.reject(new Error('outage')) };
    await expect(makeDesk({ effects: [bank.effect], store }).commit(id, PAYMENT)).rejects.toThrow('outage');
    const ledger = `${findProject(desk.cwd).state}/ledger`;
    fs.rmSync(ledger, { recursive: true });
    fs.writeFileSync(ledger, '');
    await expect(desk.commit(id, PAYMENT)).rejects.toThrow('ledger');
    expect(bank.transfers()).toEqual([]);
  });
});
