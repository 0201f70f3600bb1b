import { existsSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/digest.js';
import { CountersignError } from '../../core/errors.js';
import type { Event } from '../../core/event.js';
import type { Project } from '../../platform/project.js';
import { readStored, writeStored } from '../../platform/stored.js';
import { policyFrom } from '../../policy/committed.js';
import type { ChangeType } from '../../policy/proofs-schema.js';
import { readMessage, type Message } from '../../verify/claims/index.js';
import type { Inquiry, VerifyReport } from '../../verify/engine.js';
import { Memory } from '../../verify/memory.js';
import type { Start } from '../../verify/work.js';
import { policyOf, type Caller } from '../caller.js';
import { findSessions, type Session } from '../session.js';
import { eventOf, inquiryOf } from './inquiry.js';
import { readStopState } from './state.js';

const VERSION = 1;
const KEY_LENGTH = 10;

function claimFile(session: Session, key: string): string {
  return path.join(session.folder, 'claims', `${key}.json`);
}

/** Keeps claims for `verify --claim-key`, so that whoever runs it cannot reword them. */
export function storeClaims(session: Session, message: Message): string {
  const key = digest([session.key, message]).slice(0, KEY_LENGTH);
  writeStored(claimFile(session, key), VERSION, message);
  return key;
}

function findStoredClaims(project: Project, key: string): { session: Session; message: Message } {
  const sessions = /^[\da-f]+$/.test(key) ? findSessions(project) : [];
  const session = sessions.find((each) => existsSync(claimFile(each, key)));
  const message = session && readStored<Message>(claimFile(session, key), VERSION);
  if (message) return { session, message };
  const cure = 'Copy the key from the stop hook, and run this in the same project.';
  throw new CountersignError('usage', `No claim with the key "${key}" is stored for ${project.root}. ${cure}`);
}

/** What `countersign verify` was asked: a claim in words, the key of stored ones, or neither for every check. */
export interface VerifyRequest {
  claim?: string;
  claimKey?: string;
  since?: string;
  changeTypes?: ChangeType[];
  /** A revision whose policy is used. A session keeps its own. */
  policyFrom?: string;
}

export type Terms = Partial<Pick<Inquiry, 'onProgress' | 'sandbox'>>;

/** Checks with no time limit. A session's next stop finds the receipts, for as long as the tree stays as it is. */
export async function verifyOnRequest(caller: Caller, request: VerifyRequest, terms: Terms): Promise<VerifyReport> {
  const { inquiry, record } = prepare(caller, request);
  const { verifyClaims } = await import('../../verify/engine.js');
  const report = await verifyClaims({ ...inquiry, ...terms });
  record?.(eventOf(report));
  return report;
}

function prepare(caller: Caller, request: VerifyRequest): { inquiry: Inquiry; record?: (event: Event) => void } {
  const { project, session, run } = caller;
  const { claim, claimKey, since, changeTypes } = request;
  if (claimKey !== undefined) {
    if (claim !== undefined)
      throw new CountersignError('usage', '--claim-key checks a stored claim. Leave out the text.');
    const { session: owner, message } = findStoredClaims(project, claimKey);
    return { inquiry: inquiryOf(owner, readStopState(owner), message), record: (event) => owner.record(event) };
  }
  const message = claim === undefined ? undefined : readMessage(claim);
  if (session?.baseline && since === undefined && !run) {
    const inquiry = { ...inquiryOf(session, readStopState(session), message), policy: policyOf(caller), changeTypes };
    return { inquiry, record: caller.record };
  }
  const revision = since ?? run?.base;
  const start: Start = revision === undefined ? { kind: 'head' } : { kind: 'revision', revision };
  const inquiry = { project, policy: policyFrom(project, request.policyFrom), message, start, changeTypes };
  return run
    ? { inquiry: { ...inquiry, memory: new Memory(project, run.folder) }, record: caller.record }
    : { inquiry };
}
