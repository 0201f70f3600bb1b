import { readFileSync, statSync } from 'node:fs';
import { CountersignError } from '../core/errors.js';
import type { Event } from '../core/event.js';
import { ifPresent, linesOf } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { LEDGER_VERSION, parseLine, type Link } from './chain.js';
import { ledgerFile, ledgerSessions } from './layout.js';
import { isWellFormed } from './shape.js';

export type LedgerRecord = Link & Event;

export interface ChainLine<Fields> {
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
    if (link || ended) yield { number, text, link };
  }
}

/** Stands for a line that is no record, or one with missing or wrongly typed fields. */
export interface DamagedLine {
  type: 'damaged';
  line: number;
}

/** A session's well-formed records. Whether they can be believed is for `verifyLedger` to say. */
export function readRecords(project: Project, session: string): LedgerRecord[] {
  return readRecordsAndDamage(project, session).filter((record) => record.type !== 'damaged');
}

export function readRecordsAndDamage(project: Project, session: string): (LedgerRecord | DamagedLine)[] {
  const file = ledgerFile(project, session);
  return Array.from(chainLines<Event>(file), ({ number, link }) => {
    if (typeof link?.v === 'number' && link.v > LEDGER_VERSION)
      throw new CountersignError('state', `${file} has format ${link.v}. Upgrade Countersign.`);
    return link && isWellFormed(link) ? link : { type: 'damaged', line: number };
  });
}

export interface SessionRecords {
  session: string;
  records: LedgerRecord[];
}

/** A project's sessions, in the order that they were last written. `name` picks those whose key or id starts with it. */
export function listSessions(project: Project, name?: string): string[] {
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
