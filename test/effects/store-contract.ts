import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileGrantStore } from '../../src/approvals/file-grants.js';
import { redeem } from '../../src/approvals/grants.js';
import { postgresGrantStore } from '../../src/approvals/postgres-grants.js';
import { verifyLedger } from '../../src/ledger/verify.js';
import { findProject } from '../../src/platform/project.js';
import { skipSeconds } from '../support/clock.js';
import { ASHA, makeBank, makeDesk, PAYMENT } from './support.js';

/** What every grant store must do: the one in PostgreSQL at `url`, or without that the one in the state folder. */
export function testStore(url?: string) {
  function open() {
    const store = url ? postgresGrantStore(url) : fileGrantStore();
    onTestFinished(async () => store.close?.());
    return store;
  }

  function makeGrant(seconds = 60) {
    const times = {
      grantedAt: new Date().toISOString(),
      expiresAt: new Date(Date.now() + seconds * 1000).toISOString(),
    };
    return { by: "Zoë O'Neil", channel: 'terminal', person: true, request: 'r', digest: randomUUID(), ...times };
  }

  async function sealedPayment() {
    const bank = makeBank();
    const desk = makeDesk({ effects: [bank.effect], store: open() });
    const manifest = await desk.seal(PAYMENT);
    async function committer(killAt?: number) {
      const job = JSON.stringify({
        url,
        settings: bank.settings,
        approver: ASHA,
        id: manifest.id,
        proposal: PAYMENT,
        killAt,
      });

      const child = fork(path.join(import.meta.dirname, 'committer.mjs'), [job], { cwd: desk.cwd, execArgv: [] });
      await once(child, 'message');
      return async () => {
        let outcome;
        child.on('message', (message) => (outcome = message)).send('go');
        const [, signal] = await once(child, 'close');
        return { ...outcome, signal };
      };
    }
    return { bank, desk, manifest, committer };
  }

  test('a grant can be seen, listed and replaced, and taken once', async () => {
    const stores = Array.from({ length: 8 }, open);
    const grant = makeGrant();
    await Promise.all(stores.map((store) => store.put({ ...grant, by: 'earlier' })));
    await open().put(grant);
    expect(await open().peek(grant.digest)).toEqual(grant);
    expect(await open().list()).toContainEqual(grant);
    const taken = await Promise.all(stores.map((store) => store.take(grant.digest)));
    expect(taken.filter(Boolean)).toEqual([grant]);
    expect(await open().peek(grant.digest)).toBeUndefined();
    expect(await open().list()).not.toContainEqual(grant);
  });

  test('an expired grant is refused', async () => {
    const [store, grant] = [open(), makeGrant(-1)];
    await store.put(grant);
    expect(await redeem(store, grant.digest)).toEqual({ refused: 'expired' });
  });

  test('a fact is written once, whatever its name and text', async () => {
    const name = `../x'; DROP TABLE countersign.facts; --\0 ₹ ${randomUUID()}`;
    expect(await open().read(name)).toBeUndefined();
    const facts = Array.from({ length: 8 }, (_, version) => ({ version, text: '\0"\\ 😀' }));
    const wins = await Promise.all(facts.map((fact) => open().writeOnce(name, fact)));
    expect(wins.filter(Boolean)).toHaveLength(1);
    expect(await open().read(name)).toEqual(facts[wins.indexOf(true)]);
  });

  test("a manifest's text goes a month after its expiry, and its key is still spent", async () => {
    const [bank, store, kept] = [makeBank(), open(), new Set<string>()];
    const writeOnce = (name, fact, keepUntil) => (kept.add(name), store.writeOnce(name, fact, keepUntil));
    const effects = [{ ...bank.effect, handles: () => true }];
    const desk = makeDesk({ effects, store: { ...store, writeOnce } });
    const payment = { ...PAYMENT, extra: { message: 'Dear Priya' } };
    const [paid, unused] = [await desk.seal(payment), await desk.seal(payment)];
    await desk.commit(paid.id, payment);
    async function storedAfter(days: number) {
      skipSeconds(days * 86_400);
      await desk.prepare(PAYMENT);
      return JSON.stringify(await Promise.all([...kept].map((name) => store.read(name))));
    }
    expect(await storedAfter(29)).toContain('Dear Priya');
    expect(await storedAfter(2)).not.toContain('Dear Priya');
    expect(await store.peek(unused.sealed.seal.manifest_hash)).toBeUndefined();
    await expect(desk.accept(unused.sealed)).rejects.toThrow('CS-SEAL-002');

    const again = await desk.seal(payment, paid.idempotencyKey);
    expect(await desk.commit(again.id, payment)).toMatchObject({ status: 'witnessed', executed: false });
    await expect(desk.seal(PAYMENT, paid.idempotencyKey)).rejects.toThrow('CS-SEAL-006');
    expect(bank.transfers()).toHaveLength(1);
  });

  test('16 processes that race on one grant make one payment', async () => {
    const { bank, desk, committer } = await sealedPayment();
    const racers = await Promise.all(Array.from({ length: 16 }, () => committer()));
    const outcomes = await Promise.all(racers.map((go) => go()));
    expect(bank.transfers()).toHaveLength(1);
    expect(outcomes.filter(({ executed }) => executed)).toMatchObject([{ status: 'witnessed' }]);
    for (const { status } of outcomes) expect(['witnessed', 'pending']).toContain(status);
    expect(verifyLedger(findProject(desk.cwd)).verdict).toBe('pass');
  });

  test(
    'kill -9 at each step of a commit never pays twice, and never reports a false success',
    { timeout: 300_000 },
    async () => {
      const recoveries = new Set<string>();
      for (let killAt = 0; ; killAt++) {
        const { bank, desk, manifest, committer } = await sealedPayment();
        const { signal, status: undisturbed } = await (await committer(killAt))();
        if (!signal) {
          expect(undisturbed).toBe('witnessed');
          break;
        }
        const { status, executed } = await desk.commit(manifest.id, PAYMENT);
        recoveries.add(`${status}${executed ? ', executed' : ''}`);
        expect(bank.transfers(), `step ${killAt}`).toHaveLength(status === 'witnessed' ? 1 : 0);

        // Past the deadline the old seal is still spent, and a new one pays only if the old one did not.
        skipSeconds(121);
        expect(await desk.commit(manifest.id, PAYMENT)).toMatchObject({
          executed: false,
          status: status === 'pending' ? 'not-done' : status,
        });
        const again = await desk.seal(PAYMENT, manifest.idempotencyKey);
        expect(await desk.commit(again.id, PAYMENT)).toMatchObject({
          status: 'witnessed',
          executed: status === 'pending',
        });
        expect(bank.transfers(), `step ${killAt}`).toHaveLength(1);
        vi.useRealTimers();
        await desk.close();
      }
      expect([...recoveries]).toEqual(['witnessed, executed', 'pending', 'witnessed']);
    },
  );

  test('a revocation that races a commit says truly which of them won', async () => {
    const stops = new Set<boolean>();
    for (let delay = 0; delay < 40; delay += 3) {
      const { bank, desk, manifest } = await sealedPayment();
      const revoking = (async () => {
        for (let turn = 0; turn < delay; turn++) await (url ? desk.manifest(manifest.id) : Promise.resolve());
        return desk.revoke(manifest.id, 'Asha');
      })();
      await desk.commit(manifest.id, PAYMENT);
      const { stopped } = await revoking;
      expect(bank.transfers()).toHaveLength(stopped ? 0 : 1);
      stops.add(stopped);
      await desk.close();
    }
    // With files, the order of the turns is fixed, so each side must have won.
    if (!url) expect(stops).toEqual(new Set([true, false]));
  });
}
