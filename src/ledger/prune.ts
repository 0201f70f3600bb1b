import { rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '../core/errors.js';
import type { Project } from '../platform/project.js';
import { origin } from './chain.js';
import { ledgerFile } from './layout.js';
import { listSessions, readRecords } from './read.js';
import { canBelieve, checkSession, readIndex } from './verify.js';
import { signHead } from './write.js';

/** The sessions that were last written before `cutoff`. It refuses one that is damaged: pruning would erase the evidence. */
export function prunable(project: Project, cutoff: Date): string[] {
  const old = listSessions(project).filter((session) => statSync(ledgerFile(project, session)).mtime < cutoff);
  const index = readIndex(project);
  const damaged = old.find((session) => !canBelieve(index, checkSession(index, session)));
  if (damaged === undefined) return old;
  throw new CountersignError(
    'refused',
    `Session ${damaged} does not verify, so nothing was pruned. See \`countersign log verify\`.`,
  );
}

/** Deletes a session, and leaves a signed note of that in the index, so that it does not look like tampering. */
export function prune(project: Project, session: string): void {
  const file = ledgerFile(project, session);
  const { seq, hash } = readRecords(project, session).at(-1) ?? origin(file);
  signHead(project, { session, head: { seq, hash }, pruned: true });
  rmSync(file);
  rmSync(path.join(path.dirname(file), '.locks', path.basename(file)), { recursive: true, force: true });
}
