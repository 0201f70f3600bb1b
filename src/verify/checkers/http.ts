import { request as requestHttp, type IncomingMessage, type RequestOptions } from 'node:http';
import { request as requestHttps } from 'node:https';
import type { LookupFunction } from 'node:net';
import { messageOf, systemCode } from '../../core/errors.js';
import type { HttpClaim } from '../claims/index.js';
import { proven, refuted, unproven, type Ruling } from './ruling.js';

const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const TIMEOUT_MS = 5000;
const MAX_REDIRECTS = 5;

/** "It returns 200" may tell of a server that the agent has since stopped. These words say that it is up now. */
const SAYS_RUNNING = /(\b(is|are|now|still)|['’]s) (\w+ )?(up|running|listening|live|serving|available|reachable)\b/i;

export async function checkHttp(claim: HttpClaim): Promise<Ruling> {
  const { url, method } = claim;
  if (!SAFE_METHODS.has(method)) return unproven(`A ${method} request could change something, so it was not repeated.`);
  if (!URL.canParse(url) || !isLoopback(new URL(url))) return unproven(`${url} is not on this machine.`);
  try {
    return judgeStatuses(claim, await statusesOf(new URL(url), method, AbortSignal.timeout(TIMEOUT_MS)));
  } catch (error) {
    if (systemCode(error) !== 'ECONNREFUSED') return unproven(`${url} gave no answer: ${messageOf(error)}.`);
    return (SAYS_RUNNING.test(claim.text) ? refuted : unproven)(`Nothing is listening at ${url}.`);
  }
}

function judgeStatuses({ url, method, status: claimed }: HttpClaim, statuses: readonly number[]): Ruling {
  const last = statuses.at(-1) ?? 0;
  const answer = `${method} ${url} answered ${statuses.join(', then ')}`;
  if (claimed === undefined) return (last < 500 ? proven : refuted)(`${answer}.`);
  if (statuses.includes(claimed)) return proven(`${answer}.`);
  // The agent's request may have carried credentials.
  const wantsLogin = last === 401 || last === 403 || (last >= 300 && last < 400);
  return (wantsLogin ? unproven : refuted)(`${answer}, not ${claimed}.`);
}

/** The status of each hop. A redirect is followed only while it stays on this machine. */
async function statusesOf(url: URL, method: string, signal: AbortSignal, hops: number = 0): Promise<number[]> {
  const { statusCode = 0, headers } = await headOf(url, { method, signal });
  const { location } = headers;
  const redirects = statusCode >= 300 && statusCode < 400 && location !== undefined && URL.canParse(location, url.href);
  const next = redirects ? new URL(location, url) : undefined;
  if (!next || !isLoopback(next) || hops === MAX_REDIRECTS) return [statusCode];
  return [statusCode, ...(await statusesOf(next, method, signal, hops + 1))];
}

function isLoopback({ protocol, hostname }: URL): boolean {
  return /^https?:$/.test(protocol) && LOOPBACK_HOST.test(hostname);
}

/** `localhost` means loopback whatever the resolver says, and a server may listen on either family. */
const lookup: LookupFunction = (_name, _options, found) =>
  found(null, [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ]);

/** The body is never read, and no shared agent can send the request through a proxy. */
function headOf(url: URL, options: RequestOptions): Promise<IncomingMessage> {
  const request = url.protocol === 'https:' ? requestHttps : requestHttp;
  const direct = { ...options, agent: false, lookup, autoSelectFamily: true };
  return new Promise((resolve, reject) => {
    request(url, direct, (response) => resolve(response.destroy()))
      .on('error', reject)
      .end();
  });
}
