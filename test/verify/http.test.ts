import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { checkHttp } from '../../src/verify/checkers/http.js';

const requests: string[] = [];
const REDIRECTS: Record<string, string> = {
  '/moved': '/200',
  '/away': 'http://elsewhere.invalid/',
  '/round': '/round',
};
const server = createServer(({ method, url = '' }, response) => {
  requests.push(`${method} ${url}`);
  const location = REDIRECTS[url];
  response.writeHead(location ? 302 : Number(url.slice(1)), location ? { location } : {}).end();
});
const port = (of = server) => (of.address() as AddressInfo).port;
const check = (url: string, fields = {}) => checkHttp({ kind: 'http', text: '', method: 'GET', url, ...fields });

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());

it.each([
  ['/200', 200, 'pass'],
  ['/404', 404, 'pass'],
  ['/404', 200, 'fail'],
  ['/500', undefined, 'fail'],
  ['/204', undefined, 'pass'],
  ['/401', 200, 'incomplete'],
  ['/moved', 200, 'pass'],
  ['/moved', 302, 'pass'],
  ['/round', 200, 'incomplete'],
])('%s, claimed to answer %s: %s', async (route, status, verdict) => {
  expect((await check(`http://localhost:${port()}${route}`, { status })).verdict).toBe(verdict);
});

it('repeats no request that could change something, and never leaves this machine', async () => {
  requests.length = 0;
  expect((await check(`http://127.0.0.1:${port()}/200`, { method: 'DELETE' })).verdict).toBe('incomplete');
  expect(requests).toEqual([]);
  expect((await check('http://localhost.invalid/')).reason).toMatch(/not on this machine/);
  expect((await check(`http://127.0.0.1:${port()}/away`, { status: 200 })).reason).toMatch(/answered 302, not 200/);
});

it('refutes a closed port only where the server is said to be up', async () => {
  const closed = createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const url = `http://localhost:${port(closed)}/`;
  await once(closed.close(), 'close');
  expect((await check(url, { text: 'The server is now running.' })).verdict).toBe('fail');
  expect((await check(url, { text: 'It returned 200.', status: 200 })).verdict).toBe('incomplete');
});
