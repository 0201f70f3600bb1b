import { readFileSync } from 'node:fs';
import { CountersignError } from '../core/errors.js';
import type { Event } from '../core/event.js';
import { ifPresent } from '../platform/files.js';
import type { Project } from '../platform/project.js';
import { LEDGER_VERSION, parseLine, type Link } from './chain.js';
import { ledgerFile } from './layout.js';

export type LedgerRecord = Link & Event;

export interface ChainLine<Fields> {
  /** Counts from 1. */
  number: number;
  text: string;
  /** Undefined when the line is not a record. */
  link: (Link & Fields) | undefined;
}

/** The whole lines of a chain. A last line with no end is being written, or was never acknowledged. */
export function* chainLines<Fields>(file: string): Generator<ChainLine<Fields>> {
  const bytes = ifPresent(() => readFileSync(file)) ?? Buffer.alloc(0);
  for (let start = 0, number = 1, end; (end = bytes.indexOf(0x0a, start)) >= 0; start = end + 1, number++) {
    const text = bytes.toString('utf8', start, end);
    yield { number, text, link: parseLine<Fields>(text) };
  }
}

/** A session's records, as they stand. Whether they can be believed is for `verifyLedger` to say. */
export function readRecords(project: Project, session: string): LedgerRecord[] {
  const file = ledgerFile(project, session);
  const records: LedgerRecord[] = [];
  for (const { link } of chainLines<Event>(file)) {
    if (link && link.v > LEDGER_VERSION)
      throw new CountersignError('state', `${file} has format ${link.v}. Upgrade Countersign.`);
    if (link) records.push(link);
  }
  return records;
}
