import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { ifPresent } from '../../platform/files.js';

/** A finished step of a turn, which reads the same in both tool modes. */
export interface Item {
  type?: string;
  id?: string;
  status?: string;
  source?: string;
  command?: string[];
  /** A file URL. */
  cwd?: string;
  aggregated_output?: string;
  changes?: Record<string, { type?: string; move_path?: string | null }>;
  server?: string;
  tool?: string;
  arguments?: unknown;
  content?: { text?: string }[];
}

/** The fields that Countersign reads in a row of a rollout, which is Codex's log of a session. */
export interface Row {
  type?: string;
  timestamp?: string;
  ordinal?: number;
  payload?: {
    type?: string;
    cwd?: string;
    permission_profile?: { type?: string; network?: string };
    /** The domains that a proxy lets through. */
    network?: unknown;
    subagent_history_start_ordinal?: number;
    item?: Item;
    started_at_ms?: number;
    call_id?: string;
    name?: string;
    arguments?: string;
    output?: unknown;
  };
}

const FIRST_WINDOW_BYTES = 2 ** 16;
/** A call's record is written just before its hook runs. */
const RECENT_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

export function parseRow(line: string): Row | undefined {
  try {
    return (JSON.parse(line) as Row | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The hook gets no exit code. Undefined without a record, as after a failure that reads like the sandbox's doing. */
export function callFailed(rollout: string, callId: string): boolean | undefined {
  const isIt = ({ payload }: Row): boolean => payload?.type === 'item_completed' && payload.item?.id === callId;
  const status = lastRow(rollout, callId, isIt, RECENT_BYTES)?.payload?.item?.status;
  return status === undefined ? undefined : status !== 'completed';
}

/** The last row that holds `text` and passes `test`, looked for in ever more of the file's end. */
export function lastRow(file: string, text: string, test: (row: Row) => boolean, maxBytes: number): Row | undefined {
  const descriptor = ifPresent(() => openSync(file, 'r'));
  if (descriptor === undefined) return undefined;
  try {
    const { size } = fstatSync(descriptor);
    for (let window = FIRST_WINDOW_BYTES; ; window *= 16) {
      const tail = Buffer.allocUnsafe(Math.min(window, size, maxBytes));
      const length = readSync(descriptor, tail, 0, tail.length, size - tail.length);
      const row = lastRowIn(tail.subarray(0, length), text, test);
      if (row || window >= Math.min(size, maxBytes)) return row;
    }
  } finally {
    closeSync(descriptor);
  }
}

function lastRowIn(bytes: Buffer, text: string, test: (row: Row) => boolean): Row | undefined {
  for (let found = bytes.lastIndexOf(text); found >= 0;) {
    const start = bytes.lastIndexOf(NEWLINE, found) + 1;
    const end = bytes.indexOf(NEWLINE, found);
    const row = parseRow(bytes.toString('utf8', start, end < 0 ? undefined : end).trim());
    if (row && test(row)) return row;
    found = start === 0 ? -1 : bytes.lastIndexOf(text, start - 1);
  }
  return undefined;
}
