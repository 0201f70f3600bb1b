import { approve, deny } from '../approvals/answer.js';
import { fileGrantStore } from '../approvals/file-grants.js';
import type { Grant } from '../approvals/grants.js';
import { findRequest, listRequests, type Request } from '../approvals/requests.js';
import { CountersignError } from '../core/errors.js';
import type { Answerer } from '../core/event.js';
import { refuseAgents } from '../hosts/agent-shell.js';

/** The stopped actions of every project that wait for an answer, newest first. */
export function waitingRequests(): Request[] {
  return listRequests().filter(({ status }) => status === 'waiting');
}

/** Passes on a person's yes: the agent's retry of exactly that action runs, once. It refuses in an agent's shell. */
export async function approveRequest(id: string, { by }: { by: string }): Promise<Grant> {
  refuseAgents('approveRequest');
  return approve(findRequest(id), relayedFor(by), fileGrantStore());
}

/** Passes on a person's no, and takes back a yes that has not been used. It refuses in an agent's shell. */
export async function denyRequest(id: string, { by }: { by: string }): Promise<void> {
  refuseAgents('denyRequest');
  return deny(findRequest(id), relayedFor(by), fileGrantStore());
}

/** Countersign did not see who answered, so the ledger does not say that a person did. */
function relayedFor(by: string): Answerer {
  if (!by?.trim()) throw new CountersignError('usage', '`by` must name who answered, for the ledger.');
  return { by, channel: 'library', person: false };
}
