import { rmSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { CountersignError } from '../core/errors.js';
import type { Finding } from '../core/finding.js';
import { compareTimes } from '../core/text.js';
import { listFolder } from '../platform/files.js';
import { stateFolder } from '../platform/state.js';
import { readStored, writeStored } from '../platform/stored.js';
import type { Binding } from './binding.js';

/** A question for a person. Its text has had its secrets masked. */
export interface Request {
  id: string;
  status: 'waiting' | 'approved' | 'denied';
  askedAt: string;
  /** A program said no in the host's prompt, which leaves the question open for a person. */
  refusedByProgram?: boolean;
  /** The project's root. */
  project: string;
  /** The key of the session that asked, and its call. */
  session: string;
  call: string;
  /** The digest of `binding`: what a grant covers. */
  digest: string;
  binding: Binding;
  /** The whole action. */
  text: string;
  findings: Finding[];
  /** The harms at stake, named so that another route to one of them can be recognised. */
  subjects: string[];
  /** Whether undo will be possible, as a sentence. */
  undo: string;
  /** Seconds for which a yes stays good, from the policy that the session started with. */
  grantSeconds: number;
}

const VERSION = 1;
const KEPT_MS = 24 * 3600 * 1000;
const MIN_PREFIX = 4;

function requestsFolder(): string {
  return path.join(stateFolder(), 'requests');
}

/** The same question has the same id, so that an agent's retries do not pile up. */
export function requestId(session: string, digest: string): string {
  return sha256(`${session} ${digest}`).slice(0, 10);
}

export function saveRequest(request: Request): void {
  writeStored(path.join(requestsFolder(), `${request.id}.json`), VERSION, request);
}

export function readRequest(id: string): Request | undefined {
  return readStored<Request>(path.join(requestsFolder(), `${id}.json`), VERSION);
}

export function removeRequest(id: string): void {
  rmSync(path.join(requestsFolder(), `${id}.json`), { force: true });
}

/** Every project's requests, newest first. Those older than a day are dropped. */
export function listRequests(): Request[] {
  const names = listFolder(requestsFolder()).filter((name) => name.endsWith('.json'));
  const requests = names.flatMap((name) => readRequest(path.basename(name, '.json')) ?? []);
  const isStale = ({ askedAt }: Request): boolean => Date.now() - Date.parse(askedAt) > KEPT_MS;
  for (const stale of requests.filter(isStale)) removeRequest(stale.id);
  return requests.filter((request) => !isStale(request)).sort((a, b) => compareTimes(b.askedAt, a.askedAt));
}

/** By its id, or the start of it. */
export function findRequest(prefix: string): Request {
  if (prefix.length < MIN_PREFIX)
    throw new CountersignError('usage', `Give at least ${MIN_PREFIX} characters of the request's id.`);
  const matches = listRequests().filter(({ id }) => id.startsWith(prefix.toLowerCase()));
  const [request, another] = matches;
  if (request && !another) return request;
  const cause = another
    ? `More than one request starts with ${prefix}`
    : `There is no request ${prefix}; a request is kept for a day`;
  throw new CountersignError('usage', `${cause}. \`countersign approve\` lists those that are waiting.`);
}
