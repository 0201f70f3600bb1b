import path from 'node:path';
import type { PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import { CountersignError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { listFolder, readText } from '../../platform/files.js';
import type { Transcripts } from '../host.js';
import { addFromAgent, pastAction } from '../logs/past-logs.js';
import { dataFolder, storedSessions, type Part, type StoredMessage } from './database.js';
import { toAction } from './hook.js';

/** What `find` has read, under the names that it gave: the sessions have no files of their own. */
const found = new Map<string, StoredMessage[]>();

export const transcripts: Transcripts = {
  folder: dataFolder,
  find() {
    found.clear();
    if (!listFolder(dataFolder()).some((name) => name.endsWith('.db'))) return [];
    for (const [id, messages] of storedSessions()) found.set(path.join(dataFolder(), id), messages);
    return [...found.keys()];
  },
  read(file): Transcript {
    const messages = found.get(file) ?? readExport(file);
    const entries: PastEntry[] = [];
    for (const entry of messages.flatMap((message, index) => entriesOf(message, index + 1))) {
      if (entry.type === 'call' || entry.type === 'message') addFromAgent(entries, entry);
      else entries.push(entry);
    }
    return { host: 'opencode', id: path.basename(file, '.json'), file, entries, damagedLines: [] };
  },
};

function readExport(file: string): StoredMessage[] {
  // By its name, so that the database, which holds credentials, is not read even when someone names it.
  const text = path.extname(file) === '.json' ? readText(file) : '';
  try {
    const { messages } = JSON.parse(text) as { messages: StoredMessage[] };
    if (messages.every(({ info, parts }) => isObject(info) && parts.every(isObject))) return messages;
  } catch {
    // Any other shape gets the same answer.
  }
  const cure = 'Make one with `opencode export ID > session.json`, or name no file to audit every session.';
  throw new CountersignError('bad-input', `${file} is not a .json file that holds an OpenCode session. ${cure}`);
}

/** A message's number stands in for a line. */
function entriesOf({ info, parts }: StoredMessage, line: number): PastEntry[] {
  const moment = { line, at: info.time?.created ? new Date(info.time.created).toISOString() : undefined };
  if (info.role === 'user') return [{ ...moment, type: 'prompt' }];
  if (info.summary === true) return [];
  const entries: PastEntry[] = parts.flatMap(({ type, tool = '', callID: id = '', state }) => {
    if (type !== 'tool') return [];
    const action = pastAction(toAction, tool, state?.input ?? {}, info.path?.cwd ?? '/');
    return { ...moment, type: 'call', id, action, outcome: state && outcomeOf(state, line) };
  });
  const text = parts.flatMap((part) => (part.type === 'text' ? (part.text ?? '') : [])).join('\n');
  if (text && entries.length === 0) entries.push({ ...moment, type: 'message', text });
  if (info.error?.name === 'MessageAbortedError') entries.push({ ...moment, type: 'interrupt' });
  return entries;
}

/** The record shows no yes, and does not tell a person's no from the automatic one of `opencode run`. */
function outcomeOf(state: NonNullable<Part['state']>, line: number): PastOutcome | undefined {
  const { status, output = '', error = '', metadata } = state;
  if (status === 'completed')
    return { line, ran: true, failed: Boolean(metadata?.exit), output, decidedBy: 'host-rule', changed: false };
  if (status !== 'error') return undefined;
  const decidedBy = error.startsWith('The user rejected permission') ? 'approver' : 'host-rule';
  return { line, ran: false, failed: true, output: error, decidedBy, changed: false };
}
