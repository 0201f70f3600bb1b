// An effect of your own: closing a ticket. Run it with `npx tsx examples/own-effect.ts`.
import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openDesk, sealManifest, type Effect } from 'countersign';

interface CloseTicket {
  type: 'ticket.close';
  target: string;
  resolution: string;
}

interface Ticket {
  status: string;
  closedUnder?: string;
}

// A folder stands in for the tracker. It also takes this example's ledger and grants.
const folder = mkdtempSync(path.join(tmpdir(), 'tickets-'));
process.env.COUNTERSIGN_HOME = folder;
const fileOf = (ticket: string): string => path.join(folder, `${encodeURIComponent(ticket)}.json`);
const readTicket = (ticket: string): Ticket => JSON.parse(readFileSync(fileOf(ticket), 'utf8')) as Ticket;
writeFileSync(fileOf('SUP-42'), JSON.stringify({ status: 'open' }));

const closeTicket: Effect<CloseTicket> = {
  type: 'ticket.close',
  adapter: 'tickets.folder@1',
  async execute({ target, resolution }, { key }) {
    writeFileSync(fileOf(target), JSON.stringify({ status: resolution, closedUnder: key }));
  },
  witness: {
    name: 'tickets.read',
    // If this changes between the seal and the commit, the seal is void.
    state: async ({ target }) => ({ status: readTicket(target).status }),
    async observe({ target, resolution }, { key }) {
      const { status, closedUnder } = readTicket(target);
      const found = closedUnder !== key ? 'nothing' : status === resolution ? 'done' : 'different';
      return { found, detail: `${target} is ${status}.` };
    },
  },
};

// In real use the private key stays with the person, and this process has only the public one.
const asha = generateKeyPairSync('ed25519');
const desk = openDesk({
  effects: [closeTicket],
  approvers: [{ name: 'Asha', key: asha.publicKey }],
  allow: { 'ticket.close': ['SUP-*'] },
});

const proposal: CloseTicket = { type: 'ticket.close', target: 'SUP-42', resolution: 'fixed' };
const manifest = await desk.prepare(proposal, { idempotencyKey: 'close-SUP-42' });
await desk.accept(sealManifest(manifest, asha.privateKey));

for (const attempt of [{ ...proposal, resolution: 'wontfix' }, proposal, proposal]) {
  const { status, executed, reason } = await desk.commit(manifest.id, attempt);
  console.log(`${attempt.resolution}: ${status}, ${executed ? 'executed' : 'not executed'}. ${reason}`);
}
await desk.close();
rmSync(folder, { recursive: true });
