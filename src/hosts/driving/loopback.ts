import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Runs `work` while a server on loopback answers each request's body with `reply`. A throw there is a 404. */
export async function whileServing<T>(
  contentType: string,
  reply: (body: string) => string,
  work: (url: string) => Promise<T>,
): Promise<T> {
  const server = createServer((request, response) => {
    text(request)
      .then(reply)
      .then((body) => response.writeHead(200, { 'content-type': contentType }).end(body))
      .catch(() => response.writeHead(404).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
}
