import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseObject } from '../../core/json.js';
import type { Carriage } from '../../guard/judgement.js';
import { ifPresent } from '../../platform/files.js';
import type { Session } from '../session.js';
import type { Stamp } from './stamps.js';

/** The agent turned one content of a file into another. `before` is null where nothing of an earlier one is left. */
export interface Write {
  file: string;
  before: Stamp | null;
  after: Stamp;
}

/** A time in which the agent ran a program that may have created files. */
export interface Period {
  from: number;
  to: number;
  /** Where the call also put content that it did not make. */
  carried?: Omit<Carriage, 'toAnywhere'>;
}

interface Entries {
  writes: Write;
  periods: Period;
}

/** A list in the session's folder that only grows. Hooks in parallel may add to it. */
export class Journal<Name extends keyof Entries> {
  readonly #file: string;
  #bytes: Buffer | undefined;

  constructor(session: Session, name: Name) {
    this.#file = path.join(session.folder, `${name}.jsonl`);
  }

  add(entries: readonly Entries[Name][]): void {
    // Each entry starts its own line, so that one cut short by a kill cannot spoil the next.
    const lines = entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
    if (lines) appendFileSync(this.#file, lines, { mode: 0o600 });
  }

  /** The latest first. Only those that are wanted are parsed, since this runs around most tool calls. */
  latest({ file, limit = Infinity }: { file?: string; limit?: number } = {}): Entries[Name][] {
    const bytes = (this.#bytes ??= ifPresent(() => readFileSync(this.#file)) ?? Buffer.alloc(0));
    const opening = file === undefined ? '\n' : `\n{"file":${JSON.stringify(file)},`;
    const entries: Entries[Name][] = [];
    for (let end = bytes.length; end > 0 && entries.length < limit;) {
      end = bytes.lastIndexOf(opening, end - 1);
      const entry = end < 0 ? undefined : parseLineAfter<Entries[Name]>(bytes, end);
      if (entry) entries.push(entry);
    }
    return entries;
  }
}

function parseLineAfter<Entry>(bytes: Buffer, newline: number): Entry | undefined {
  const end = bytes.indexOf('\n', newline + 1);
  return parseObject<Entry>(bytes.toString('utf8', newline, end < 0 ? undefined : end));
}
