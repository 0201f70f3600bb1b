import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import type { Address } from '../../platform/resident.js';
import { formatAnswer, GO_ON, parseRequest, type Request } from './wire.js';
import type { HookOutput } from '../../hosts/adapter.js';

type Secrets = Pick<Address, 'clientSecret' | 'serverSecret'>;
type Answer = (request: Request) => Promise<HookOutput | undefined>;

/** A client has its payload in hand before it connects, so it has no reason to take longer over sending anything. */
const SENDING_MS = 1000;
const MAX_CONNECTIONS = 200;
/** Enough for the clients that come and give up while a stalled resident waits to be replaced. */
const BACKLOG = 4096;

/**
 * Serves one client at a time, on loopback. Each gets the server's secret only when its turn comes, so that one who
 * tires of waiting has sent nothing, and can take the cold path. Hanging up sends a client there at any point.
 */
export async function listen(secrets: Secrets, answer: Answer): Promise<Server> {
  let lastTurn = Promise.resolve();
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => socket.destroy());
    void readFrom(socket, (pieces) => firstLine(Buffer.concat(pieces), secrets.clientSecret.length)).then((line) => {
      if (!line || !timingSafeEqual(line, Buffer.from(secrets.clientSecret))) return void socket.destroy();
      lastTurn = lastTurn.then(() => takeTurn(socket, secrets, answer)).catch(() => void socket.destroy());
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: BACKLOG }), 'listening');
  return server;
}

function firstLine(bytes: Buffer, length: number): Buffer | undefined {
  return bytes.length > length ? bytes.subarray(0, length) : undefined;
}

async function takeTurn(socket: Socket, { serverSecret }: Secrets, answer: Answer): Promise<void> {
  if (socket.destroyed) return;
  socket.write(serverSecret);
  const request = await readFrom(socket, (pieces) => parseRequest(pieces) ?? void socket.write(GO_ON));
  const output = request && (await answer(request));
  if (output) socket.end(formatAnswer(output));
  else socket.destroy();
}

/** Reads until `parse` gives a result. Undefined if the client hangs up first, or if the time is up. */
function readFrom<T>(socket: Socket, parse: (pieces: Buffer[]) => T | undefined): Promise<T | undefined> {
  const pieces: Buffer[] = [];
  const start = performance.now();
  return new Promise((resolve) => {
    const settle = (result?: T): void => {
      clearTimeout(timer);
      socket.off('data', onData).off('close', giveUp);
      // A process that was suspended may find a request before its timer, from a client that has long gone on.
      resolve(performance.now() - start < SENDING_MS ? result : undefined);
    };
    const giveUp = (): void => settle();
    const onData = (piece: Buffer): void => {
      pieces.push(piece);
      const result = parse(pieces);
      if (result !== undefined) settle(result);
    };
    const timer = setTimeout(giveUp, SENDING_MS);
    socket.on('data', onData).on('close', giveUp);
  });
}
