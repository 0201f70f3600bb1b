import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { PastEntry } from '../../audit/sources/transcript.js';
import type { Action } from '../../core/action.js';
import { succeeds } from '../../core/errors.js';
import { parseObject } from '../../core/json.js';
import { ifPresent, linesOf } from '../../platform/files.js';

/** The logs at any depth under a folder, in the order of their names. */
export function logsUnder(folder: string, name: RegExp = /\.jsonl$/): string[] {
  const files = ifPresent(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return files
    .filter((file) => name.test(path.basename(file)))
    .sort()
    .map((file) => path.join(folder, file));
}

/** Hands each row of a log to `visit`. Returns the damaged lines, other than a last one that was still being written. */
export function visitRows<Row>(
  log: string | Buffer,
  visit: (row: Row, line: number) => void,
  skips?: (text: string) => boolean,
): number[] {
  const damagedLines: number[] = [];
  for (const { number, text, ended } of linesOf(typeof log === 'string' ? readFileSync(log) : log)) {
    if (skips?.(text)) continue;
    const row = parseObject<Row>(text);
    // A row's fields are not checked, so one of an unexpected type may throw. That must not cost the rest of the log.
    const isRead = row !== undefined && succeeds(() => visit(row, number));
    if (!isRead && ended && text.trim() !== '') damagedLines.push(number);
  }
  return damagedLines;
}

/** Adds a call or a message. Text that is followed by more from the agent was not the end of its turn. */
export function addFromAgent(entries: PastEntry[], entry: PastEntry): void {
  if (entries.at(-1)?.type === 'message') entries.pop();
  entries.push(entry);
}

/** A log also keeps calls whose input the host went on to reject. */
export function pastAction<Input>(
  toAction: (tool: string, input: Input, cwd: string) => Action,
  tool: string,
  input: Input,
  cwd: string,
): Action {
  try {
    return toAction(tool, input, cwd);
  } catch {
    return { tool, input, cwd, operations: [] };
  }
}
