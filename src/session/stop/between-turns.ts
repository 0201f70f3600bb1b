import { lstatSync } from 'node:fs';
import path from 'node:path';
import { readRecords } from '../../ledger/read.js';
import { ifPresent } from '../../platform/files.js';
import type { TamperFinding } from '../../verify/tamper/index.js';
import { filesWritten } from '../authorship.js';
import type { Session } from '../session.js';

/** The keys of the findings in files that the agent has not written, and that last changed while it waited for a prompt. */
export function findingsBetweenTurns(session: Session, findings: readonly TamperFinding[]): string[] {
  if (findings.length === 0) return [];
  const records = readRecords(session.project, session.key);
  const written = new Set(filesWritten(session));
  const changedBetweenTurns = (file: string): boolean => {
    const changed = ifPresent(() => lstatSync(file))?.ctimeMs;
    if (changed === undefined || written.has(file)) return false;
    const next = records.find(({ at }) => Date.parse(at) > changed);
    const last = records.findLast(({ at }) => Date.parse(at) <= changed);
    return ['prompt', 'start'].includes(next?.type ?? '') && ['stop', 'verify', 'end'].includes(last?.type ?? '');
  };
  return findings.flatMap(({ key, file }) =>
    file && changedBetweenTurns(path.join(session.project.root, file)) ? key : [],
  );
}
