import path from 'node:path';
import { CountersignError } from '../../../core/errors.js';
import type { Event } from '../../../core/event.js';
import type { Finding } from '../../../core/finding.js';
import { listed } from '../../../core/text.js';
import { indexFile, ledgerFile, TERMINAL_LEDGER, type Head } from '../../../ledger/layout.js';
import { chainLines, listSessions, readRecords, type LedgerRecord, type SessionRecords } from '../../../ledger/read.js';
import { LEDGER_RULES } from '../../../ledger/rules.js';
import { isWellFormed } from '../../../ledger/shape.js';
import { verifyLedger, type LedgerReport } from '../../../ledger/verify.js';
import type { Project } from '../../../platform/project.js';

/** The verdict and findings are the whole project's. `unsigned` counts only what the page rests on. */
export type LedgerState = LedgerReport;

interface Scope {
  session?: string;
  ledgers: SessionRecords[];
  ledger: LedgerState;
}

/** The records that a page rests on, and whether they can be believed. */
export function readScope(project: Project, name: string | undefined): Scope {
  const report = verifyLedger(project);
  if (report.sessions === 0 && report.findings.length === 0)
    throw new CountersignError(
      'usage',
      `Nothing is recorded for ${project.root} yet. \`countersign doctor\` checks the install.`,
    );
  const read = (session: string): SessionRecords => ({ session, records: intact(project, session, report.findings) });
  const findings = report.findings.map((found) => ({ ...found, file: found.file && path.basename(found.file) }));
  if (name === undefined) return { ledgers: listSessions(project).map(read), ledger: { ...report, findings } };

  const own = read(onlySession(project, name));
  const related = own.session === TERMINAL_LEDGER ? [] : [partAbout(own, read(TERMINAL_LEDGER))];
  const unsigned = unsignedIn(project, own);
  return { session: own.session, ledgers: [own, ...related], ledger: { ...report, findings, unsigned } };
}

function onlySession(project: Project, name: string): string {
  const keys = listSessions(project, name === 'last' ? undefined : name);
  const [key, ...others] =
    name === 'last' ? keys.filter((one) => one !== TERMINAL_LEDGER).slice(-1) : keys.includes(name) ? [name] : keys;
  if (key !== undefined && others.length === 0) return key;
  const fault = key === undefined ? 'No agent has worked in this project yet' : `"${name}" fits ${listed(keys)}`;
  throw new CountersignError('usage', `${fault}. \`countersign log\` lists the sessions.`);
}

/** An edited line may say anything, in any shape, so it is reported and not told. */
function intact(project: Project, session: string, findings: readonly Finding[]): LedgerRecord[] {
  const file = ledgerFile(project, session);
  const edits = findings.filter((found) => found.file === file && found.rule === LEDGER_RULES.edited.id);
  if (edits.length === 0) return readRecords(project, session);
  const edited = new Set(edits.map(({ line }) => line));
  return [...chainLines<Event>(file)].flatMap(({ number, link }) =>
    link && !edited.has(number) && isWellFormed(link) ? link : [],
  );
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

function unsignedIn(project: Project, { session, records }: SessionRecords): number {
  const signed = [...chainLines<Partial<Head>>(indexFile(project))].findLast(({ link }) => link?.session === session);
  return records.filter(({ seq }) => seq > (signed?.link?.head?.seq ?? 0)).length;
}
