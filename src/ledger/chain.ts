import path from 'node:path';
import { sha256 } from '../core/digest.js';
import { attempt } from '../core/errors.js';

export const LEDGER_VERSION = 1;

/** What each line of a chain has, around its own fields. */
export interface Link {
  v: number;
  /** Counts from 1. */
  seq: number;
  at: string;
  prev: string;
  hash: string;
}

export type Position = Pick<Link, 'seq' | 'hash'>;

/** The hash is a line's last field, and covers every byte before it. */
const HASH_FIELD_LENGTH = ',"hash":""}'.length + 64;

/** A chain starts from its file's name, so that one file cannot stand in for another. */
export function origin(file: string): Position {
  return { seq: 0, hash: sha256(path.basename(file)) };
}

export function formatLine(previous: Position, fields: object): { line: string; position: Position } {
  const seq = previous.seq + 1;
  const body = JSON.stringify({ v: LEDGER_VERSION, seq, at: new Date().toISOString(), ...fields, prev: previous.hash });
  const hash = sha256(body.slice(0, -1));
  return { line: `${body.slice(0, -1)},"hash":"${hash}"}\n`, position: { seq, hash } };
}

export function parseLine<Fields>(line: string): (Link & Fields) | undefined {
  const link = attempt(() => JSON.parse(line) as (Link & Fields) | null);
  return typeof link?.seq === 'number' && typeof link.hash === 'string' ? link : undefined;
}

export function hashHolds(line: string, link: Link): boolean {
  return line.endsWith(`,"hash":"${sha256(line.slice(0, -HASH_FIELD_LENGTH))}"}`) && line.endsWith(`${link.hash}"}`);
}
