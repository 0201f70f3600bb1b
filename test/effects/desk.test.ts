import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { fileGrantStore } from '../../src/approvals/file-grants.js';
import { readChain } from '../../src/effects/chains/envelope.js';
import { sealManifest, withId } from '../../src/effects/manifest.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';
import { skipSeconds, stopClock } from '../support/clock.js';
import { asha, makeBank, makeDesk, PAYMENT } from './support.js';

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
    // Or a slow disk could use up the time before the executor starts.
    stopClock();
    expect((await desk.commit(first.id, PAYMENT)).status).toBe('pending');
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
    const execute = vi.fn(async () => {});
    const { desk } = setUp({ execute });
    const first = await desk.seal(PAYMENT);
    await desk.commit(first.id, PAYMENT);
    skipSeconds(200);
    const second = await desk.seal(PAYMENT, first.idempotencyKey);
    expect(await desk.commit(second.id, PAYMENT)).toMatchObject({ status: 'mismatched', executed: false });
    expect(execute).toHaveBeenCalledOnce();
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
