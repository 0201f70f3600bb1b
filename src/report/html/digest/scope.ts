import path from 'node:path';
import { CountersignError } from '../../../core/errors.js';
import { TERMINAL_LEDGER } from '../../../ledger/layout.js';
import { oneSession, type LedgerRecord, type SessionRecords } from '../../../ledger/read.js';
import { verifyLedger, type CheckedSession, type LedgerReport } from '../../../ledger/verify.js';
import type { Project } from '../../../platform/project.js';

interface Scope {
  session?: string;
  ledgers: SessionRecords[];
  /** The verdict and findings are the whole project's. `unsigned` counts only what the page rests on. */
  ledger: LedgerReport;
}

/** The records that a page rests on, and whether they can be believed. */
export function readScope(project: Project, name: string | undefined): Scope {
  const session = name === undefined ? undefined : oneSession(project, name);
  const ledgers: CheckedSession[] = [];
  const report = verifyLedger(project, {
    onSession(checked) {
      if (session === undefined || [session, TERMINAL_LEDGER].includes(checked.session)) ledgers.push(checked);
    },
  });
  if (report.sessions === 0 && report.findings.length === 0)
    throw new CountersignError(
      'usage',
      `Nothing is recorded for ${project.root} yet. \`countersign doctor\` checks the install.`,
    );
  // A page is passed on, so it names no folder of this machine.
  const findings = report.findings.map((found) => ({ ...found, file: found.file && path.basename(found.file) }));
  const own = ledgers.find((checked) => checked.session === session);
  if (!own) return { ledgers, ledger: { ...report, findings } };
  const related = ledgers.filter((other) => other !== own).map((terminal) => partAbout(own, terminal));
  return { session, ledgers: [own, ...related], ledger: { ...report, findings, unsigned: own.unsigned } };
}

/** What people do is recorded outside any session. A session's part is about its snapshots and leases, or of its time. */
function partAbout({ records: own }: SessionRecords, { session, records }: SessionRecords): SessionRecords {
  const isOfItsTime = ({ type, at }: LedgerRecord): boolean =>
    (type === 'effect' || type === 'attest') && at >= (own[0]?.at ?? '') && at <= (own.at(-1)?.at ?? '');
  const subjects = new Set([...own, ...records.filter(isOfItsTime)].flatMap((record) => subjectOf(record) ?? []));
  return { session, records: records.filter((record) => isOfItsTime(record) || subjects.has(subjectOf(record) ?? '')) };
}

function subjectOf(record: LedgerRecord): string | undefined {
  switch (record.type) {
    case 'call':
      return record.undo;
    case 'undo':
      return record.snapshot;
    case 'lease':
      return record.lease;
    case 'effect':
      return record.manifest;
    default:
      return undefined;
  }
}
