import { readFileSync, statSync } from 'node:fs';
import { CountersignError } from '../core/errors.js';
import type { Event } from '../core/event.js';
import { listed } from '../core/text.js';
import { ifPresent, linesOf } from '../platform/files.js';
import { hashHolds, LEDGER_VERSION, parseLine, type Link } from './chain.js';
import { ledgerFile, ledgerSessions, TERMINAL_LEDGER, type LedgerHome } from './layout.js';
import { isWellFormed } from './shape.js';

export type LedgerRecord = Link & Event;

interface ChainLine<Fields> {
  /** Counts from 1. */
  number: number;
  text: string;
  /** Undefined when the line is not a record. */
  link: (Link & Fields) | undefined;
}

/** The lines of a chain, less a half-written last one: that is being written, or was never acknowledged. */
export function* chainLines<Fields>(file: string): Generator<ChainLine<Fields>> {
  for (const { number, text, ended } of linesOf(ifPresent(() => readFileSync(file)) ?? Buffer.alloc(0))) {
    const link = parseLine<Fields>(text);
    if (link && link.v > LEDGER_VERSION && hashHolds(text, link))
      throw new CountersignError('state', `${file} has format ${link.v}. Upgrade Countersign.`);
    if (link || ended) yield { number, text, link };
  }
}

/** Stands for a line that is no record, or one with missing or wrongly typed fields. */
export interface DamagedLine {
  type: 'damaged';
  line: number;
}

/** A session's well-formed records. Whether they can be believed is for `verifyLedger` to say. */
export function readRecords(project: LedgerHome, session: string): LedgerRecord[] {
  return readRecordsAndDamage(project, session).filter((record) => record.type !== 'damaged');
}

export function readRecordsAndDamage(project: LedgerHome, session: string): (LedgerRecord | DamagedLine)[] {
  return Array.from(chainLines<Event>(ledgerFile(project, session)), ({ number, link }) =>
    link && isWellFormed(link) ? link : { type: 'damaged', line: number },
  );
}

export interface SessionRecords {
  session: string;
  records: LedgerRecord[];
}

/** A project's sessions, in the order that they were last written. `name` picks those whose key or id starts with it. */
export function listSessions(project: LedgerHome, name?: string): string[] {
  const named = ledgerSessions(project).filter(
    (key) => name === undefined || key.startsWith(name) || key.includes(`-${name}`),
  );
  if (name !== undefined && named.length === 0) {
    throw new CountersignError(
      'usage',
      `This project has no session "${name}". \`countersign log\` lists its sessions.`,
    );
  }
  const written = new Map(named.map((key) => [key, statSync(ledgerFile(project, key)).mtimeMs]));
  return named.sort((a, b) => (written.get(a) ?? 0) - (written.get(b) ?? 0));
}

/** The one session that `name` stands for: the start of its key or id, or `last` for the latest of any agent. */
export function oneSession(project: LedgerHome, name: string): string {
  const keys = name === 'last' ? agentSessions(project).slice(-1) : listSessions(project, name);
  const [key, ...others] = keys.includes(name) ? [name] : keys;
  if (key !== undefined && others.length === 0) return key;
  const fault = key === undefined ? 'No agent has worked in this project yet' : `"${name}" fits ${listed(keys)}`;
  throw new CountersignError('usage', `${fault}. \`countersign log\` lists the sessions.`);
}

export function agentSessions(project: LedgerHome): string[] {
  return listSessions(project).filter((key) => key !== TERMINAL_LEDGER);
}
