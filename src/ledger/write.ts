import type { Event } from '../core/event.js';
import { keyId, ledgerKey, signText } from '../platform/keys.js';
import type { Project } from '../platform/project.js';
import { append } from './append.js';
import { origin } from './chain.js';
import { isSignedHead, signedText, type Head, type HeadClaim } from './heads.js';
import { indexFile, ledgerFile } from './layout.js';

export function record(project: Project, session: string, event: Event): void {
  append(ledgerFile(project, session), () => event);
}

/** Records the event, then signs the new head. The record reaches the disk first, or a power cut would look like a cut tail. */
export function recordAndSign(project: Project, session: string, event: Event): void {
  signHead(project, { session, head: append(ledgerFile(project, session), () => event, true) });
}

export function signHead(project: Project, entry: Omit<HeadClaim, 'disowns'>): void {
  const key = ledgerKey();
  const file = indexFile(project);
  append(file, (previous): Head => {
    // Or this signature would make a forged index look sound again.
    const claim: HeadClaim =
      previous.hash === origin(file).hash || isSignedHead(previous, key) ? entry : { ...entry, disowns: true };
    return { ...claim, key: keyId(key), signature: signText(key, signedText(claim, previous.hash)) };
  });
}
