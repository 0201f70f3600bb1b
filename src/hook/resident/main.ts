/*
 * The resident process answers routine hook calls without Node's start. It is only an accelerator: it runs the cold
 * path's handler, keeps nothing that is not on disk, and may end at any moment.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync, rmSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { connect, type AddressInfo, type Server } from 'node:net';
import path from 'node:path';
import { readTextIfPresent } from '../../platform/files.js';
import { launcherFile } from '../../platform/launcher.js';
import { addressFile, formatAddress } from '../../platform/resident.js';
import { allowsResident } from '../../policy/load.js';
import { answer } from './answer.js';
import { listen } from './server.js';
import { BUILD, isLaunched } from './start.js';

const IDLE_MS = 10 * 60_000;
const REVIEW_MS = 2000;
/** One huge call can leave the heap large. A fresh process then takes over. */
const MAX_MEMORY_BYTES = 95 * 2 ** 20;

async function reside(): Promise<void> {
  // An agent's `pkill node` is not meant for this process, and must not be stopped for its sake.
  process.title = 'countersign-resident';
  const secrets = { clientSecret: randomBytes(16).toString('hex'), serverSecret: randomBytes(16).toString('hex') };
  let lastCallAt = Date.now();
  const server = await listen(secrets, (request) => {
    lastCallAt = Date.now();
    return answer(request);
  });
  const { port } = server.address() as AddressInfo;
  await tryConnecting(port);
  const address = formatAddress({ build: BUILD, pid: process.pid, port, ...secrets });
  publish(address);

  const isWanted = (): boolean =>
    readTextIfPresent(addressFile()) === address &&
    isLaunched() &&
    allowsResident() &&
    Date.now() - lastCallAt < IDLE_MS &&
    process.memoryUsage.rss() < MAX_MEMORY_BYTES;
  const review = (): void => {
    if (!isWanted()) retire(server, address);
  };
  // Watching makes it prompt, and the timer makes it sure.
  setInterval(() => (isWanted() ? showLife() : retire(server, address)), REVIEW_MS);
  for (const file of [addressFile(), launcherFile()]) watchFolder(path.dirname(file), review);
  review();
}

/** Bash cannot limit how long a connection takes, so no client may be sent to a port that a firewall has silenced. */
async function tryConnecting(port: number): Promise<void> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect', { signal: AbortSignal.timeout(REVIEW_MS) });
  socket.destroy();
}

/** It makes no folder, so that a state folder that was just removed stays removed. */
function publish(address: string): void {
  const draft = `${addressFile()}.${process.pid}`;
  writeFileSync(draft, address, { mode: 0o600 });
  renameSync(draft, addressFile());
}

function showLife(): void {
  utimesSync(addressFile(), new Date(), new Date());
}

function watchFolder(folder: string, onChange: () => void): void {
  try {
    watch(folder, onChange);
  } catch {
    // The system may have no watches left.
  }
}

/** The call in hand is finished first. */
function retire(server: Server, address: string): void {
  if (!server.listening) return;
  if (readTextIfPresent(addressFile()) === address) rmSync(addressFile(), { force: true });
  server.close(() => process.exit());
  setTimeout(() => process.exit(), REVIEW_MS);
}

void reside();
