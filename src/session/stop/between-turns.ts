import { lstatSync } from 'node:fs';
import path from 'node:path';
import { readRecords } from '../../ledger/read.js';
import { ifPresent } from '../../platform/files.js';
import type { TamperFinding } from '../../verify/tamper/index.js';
import { filesWritten } from '../authorship.js';
import type { Session } from '../session.js';

/** The keys of the findings in files that a person edited. */
export function findingsBetweenTurns(session: Session, findings: readonly TamperFinding[]): string[] {
  const isPersonsEdit = editedBetweenTurns(session);
  return findings.flatMap(({ key, file }) => (file && isPersonsEdit(file) ? key : []));
}

/** Tells whether the agent has not written one of the project's paths, and it last changed while the agent waited for a prompt. */
export function editedBetweenTurns(session: Session): (name: string) => boolean {
  let records: ReturnType<typeof readRecords> | undefined;
  let written: Set<string> | undefined;
  return (name) => {
    const file = path.join(session.project.root, name);
    const changed = ifPresent(() => lstatSync(file))?.ctimeMs;
    if (changed === undefined || (written ??= new Set(filesWritten(session))).has(file)) return false;
    records ??= readRecords(session.project, session.key);
    const next = records.find(({ at }) => Date.parse(at) > changed);
    const last = records.findLast(({ at }) => Date.parse(at) <= changed);
    return ['prompt', 'start'].includes(next?.type ?? '') && ['stop', 'verify', 'end'].includes(last?.type ?? '');
  };
}
