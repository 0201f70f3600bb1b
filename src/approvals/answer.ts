import type { Answerer } from '../core/event.js';
import { record } from '../ledger/write.js';
import { findProject } from '../platform/project.js';
import type { Grant, GrantStore } from './grants.js';
import { saveRequest, type Request } from './requests.js';

/** Says yes: the next call with the request's digest runs, once. It also lifts an earlier no to this request. */
export async function approve(request: Request, answerer: Answerer, store: GrantStore): Promise<Grant> {
  const now = Date.now();
  const grant: Grant = {
    ...answerer,
    request: request.id,
    digest: request.digest,
    grantedAt: new Date(now).toISOString(),
    expiresAt: new Date(now + request.grantSeconds * 1000).toISOString(),
  };
  // Recorded first, so that no grant can exist that the ledger does not show.
  recordAnswer(request, 'yes', answerer);
  saveRequest({ ...request, status: 'approved' });
  await store.put(grant);
  return grant;
}

/** Says no, and takes back a yes that has not been used. */
export async function deny(request: Request, answerer: Answerer, store: GrantStore): Promise<void> {
  await store.take(request.digest);
  saveRequest({ ...request, status: 'denied' });
  recordAnswer(request, 'no', answerer);
}

function recordAnswer({ project, session, id, call }: Request, answer: 'yes' | 'no', answerer: Answerer): void {
  record(findProject(project), session, { type: 'answer', request: id, call, answer, ...answerer });
}
