// Commits one payment through the built library. With `killAt`, it dies at that step: there is one on each side of
// every call to the store, the executor and the witness.
import { once } from 'node:events';
import { fileGrantStore, openDesk, postgresGrantStore, simulatedPayments } from '../../dist/lib/index.js';

const { url, settings, approver, id, proposal, killAt } = JSON.parse(process.argv[2]);
let step = 0;

function mortal(target, names) {
  const maybeDie = () => step++ === killAt && process.kill(process.pid, 'SIGKILL');
  const wrapped =
    (name) =>
    async (...args) => {
      maybeDie();
      const result = await target[name](...args);
      maybeDie();
      return result;
    };
  return { ...target, ...Object.fromEntries(names.map((name) => [name, wrapped(name)])) };
}

const bank = simulatedPayments(settings);
const store = url ? postgresGrantStore(url) : fileGrantStore();
const desk = openDesk({
  effects: [{ ...mortal(bank, ['execute']), witness: mortal(bank.witness, ['state', 'observe']) }],
  approvers: [approver],
  store: mortal(store, ['read', 'writeOnce', 'take']),
});
await store.list();
process.send('ready');
await once(process, 'message');
const { status, executed } = await desk.commit(id, proposal);
await desk.close();
process.send({ status, executed }, () => process.disconnect());
