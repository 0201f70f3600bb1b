import { existsSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/digest.js';
import { CountersignError } from '../../core/errors.js';
import type { Project } from '../../platform/project.js';
import { readStored, writeStored } from '../../platform/stored.js';
import type { Message } from '../../verify/claims/index.js';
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

export function findStoredClaims(project: Project, key: string): { session: Session; message: Message } {
  const sessions = /^[\da-f]+$/.test(key) ? findSessions(project) : [];
  const session = sessions.find((each) => existsSync(claimFile(each, key)));
  const message = session && readStored<Message>(claimFile(session, key), VERSION);
  if (message) return { session, message };
  const cure = 'Copy the key from the stop hook, and run this in the same project.';
  throw new CountersignError('usage', `No claim with the key "${key}" is stored for ${project.root}. ${cure}`);
}

/** Checks with no time limit. The session's next stop finds the receipts, for as long as the tree stays as it is. */
export async function verifyInSession(
  session: Session,
  message: Message | undefined,
  overrides: Partial<Pick<Inquiry, 'policy' | 'onProgress'>>,
): Promise<VerifyReport> {
  const { verifyClaims } = await import('../../verify/engine.js');
  const report = await verifyClaims({ ...inquiryOf(session, readStopState(session), message), ...overrides });
  session.record(eventOf(report));
  return report;
}
