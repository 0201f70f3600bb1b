import { existsSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/digest.js';
import { CountersignError } from '../../core/errors.js';
import type { Project } from '../../platform/project.js';
import { readStored, writeStored } from '../../platform/stored.js';
import { writtenPolicy } from '../../policy/load.js';
import { readMessage, type Message } from '../../verify/claims/index.js';
import type { Inquiry, VerifyReport } from '../../verify/engine.js';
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
}

type Terms = Partial<Pick<Inquiry, 'policy' | 'onProgress' | 'sandbox'>>;

/** Checks with no time limit, for a person or for the agent of `caller`. */
export async function verifyOnRequest(
  project: Project,
  caller: Session | undefined,
  { claim, claimKey, since }: VerifyRequest,
  terms: Terms,
): Promise<VerifyReport> {
  if (claimKey !== undefined) {
    if (claim !== undefined)
      throw new CountersignError('usage', '--claim-key checks a stored claim. Leave out the text.');
    const stored = findStoredClaims(project, claimKey);
    return verifyInSession(stored.session, stored.message, terms);
  }
  const message = claim === undefined ? undefined : readMessage(claim);
  if (caller?.baseline && since === undefined) {
    // An untrusted session's policy has no commands, and whoever runs this means to run the project's own.
    const policy = caller.trust === 'untrusted' ? writtenPolicy(project) : caller.policy;
    return verifyInSession(caller, message, { ...terms, policy });
  }
  const { verifyClaims } = await import('../../verify/engine.js');
  const start = since === undefined ? { kind: 'head' as const } : { kind: 'revision' as const, revision: since };
  return verifyClaims({ ...terms, project, policy: writtenPolicy(project), message, start });
}

/** The session's next stop finds the receipts, for as long as the tree stays as it is. */
async function verifyInSession(session: Session, message: Message | undefined, terms: Terms): Promise<VerifyReport> {
  const { verifyClaims } = await import('../../verify/engine.js');
  const report = await verifyClaims({ ...inquiryOf(session, readStopState(session), message), ...terms });
  session.record(eventOf(report));
  return report;
}
