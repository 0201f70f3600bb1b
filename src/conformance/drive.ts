import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Driver, HostRun, Launch, Step } from '../hosts/driver.js';

export interface Drive extends HostRun {
  /** The body of each turn's request: all that the model was told up to then. */
  requests: string[];
}

/** What the model says once its script has run out. It claims nothing. */
const SILENCE: Step = { say: 'Stopping here.' };

/** Runs a host's real binary against a model on loopback that follows `script`, one step a turn. */
export async function drive(driver: Driver, script: readonly Step[], launch: Omit<Launch, 'modelUrl'>): Promise<Drive> {
  const requests: string[] = [];
  const run = Date.now().toString(36);
  const server = createServer((request, response) => {
    text(request)
      .then((body) => {
        const isTurn = driver.isTurn(JSON.parse(body));
        const step = (isTurn && script[requests.push(body) - 1]) || SILENCE;
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .end(driver.encode(step, `${run}_${requests.length}`, launch.mode));
      })
      .catch(() => response.writeHead(404).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const modelUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await driver.prepare?.({ ...launch, modelUrl });
    return { ...(await driver.run({ ...launch, modelUrl })), requests };
  } finally {
    server.close().closeAllConnections();
  }
}
