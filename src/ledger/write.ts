import type { Event } from '../core/event.js';
import { keyId, ledgerKey, signText } from '../platform/keys.js';
import type { Project } from '../platform/project.js';
import { append } from './append.js';
import { indexFile, ledgerFile, signedText, type Head } from './layout.js';

export function record(project: Project, session: string, event: Event): void {
  append(ledgerFile(project, session), () => event);
}

/** Records the event, then signs the new head. The record reaches the disk first, or a power cut would look like a cut tail. */
export function recordAndSign(project: Project, session: string, event: Event): void {
  signHead(project, { session, head: append(ledgerFile(project, session), () => event, true) });
}

export function signHead(project: Project, entry: Pick<Head, 'session' | 'head' | 'pruned'>): void {
  const key = ledgerKey();
  append(indexFile(project), ({ hash }): Head => ({
    ...entry,
    key: keyId(key),
    signature: signText(key, signedText(entry, hash)),
  }));
}
