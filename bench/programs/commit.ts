// Prints the milliseconds of each commit of a sealed payment, with grants in files or at a PostgreSQL URL.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { fileGrantStore, openDesk, postgresGrantStore, sealManifest, simulatedPayments } from '../../src/index.js';

const [url] = process.argv.slice(2);
const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const key = Buffer.from(publicKey.export({ format: 'jwk' }).x ?? '', 'base64url').toString('base64');
const desk = openDesk({
  effects: [simulatedPayments({ books: `${randomUUID()}.jsonl`, openingBalances: { EUR: 1_000_000 } })],
  approvers: [{ name: 'Asha', key }],
  store: url ? postgresGrantStore(url) : fileGrantStore(),
});
const times: number[] = [];
for (let amount = 1; amount <= 100; amount++) {
  const payment = { type: 'payment.transfer', amount_minor: amount, currency: 'EUR', payee: 'Priya' } as const;
  const sealed = sealManifest(await desk.prepare(payment, { idempotencyKey: randomUUID() }), privateKey);
  await desk.accept(sealed);
  const start = performance.now();
  const { status } = await desk.commit(sealed.manifest.id, payment);
  times.push(performance.now() - start);
  if (status !== 'witnessed') throw new Error(`The commit ended as ${status}`);
}
await desk.close();
console.log(JSON.stringify(times));
