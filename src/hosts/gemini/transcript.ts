import path from 'node:path';
import type { PastCall, PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import { listFolder, readTextIfPresent } from '../../platform/files.js';
import type { Transcripts } from '../host.js';
import { addFromAgent, logsUnder, pastAction, visitRows } from '../logs/past-logs.js';
import { partsOf, textOf, type Part, type Row } from './log.js';
import { configFolder } from './places.js';
import { SHELL_TOOL, showsFailure, toAction } from './tools.js';

function folder(): string {
  return path.join(configFolder(), 'tmp');
}

export const transcripts: Transcripts = {
  folder,
  find: () =>
    listFolder(folder())
      .flatMap((project) => logsUnder(path.join(folder(), project, 'chats')))
      .sort(),
  read,
};

/** Reads the raw rows and applies no rewind or patch, because those take refused calls out of the history. */
function read(file: string): Transcript {
  const cwd = projectOf(file);
  const entries: PastEntry[] = [];
  const calls = new Map<string, PastCall>();
  const latestWithId = new Map<string | undefined, PastCall>();
  const seen = new Set<string | undefined>();
  let id: string | undefined;

  const settle = (parts: Part[], line: number): void => {
    for (const { functionResponse: result } of parts) {
      const call = result && latestWithId.get(result.id);
      if (call) call.outcome ??= outcomeOf(result.response ?? {}, line, call);
    }
  };
  const damagedLines = visitRows<Row>(file, (row, line) => {
    id ??= row.sessionId;
    const { timestamp: at, type, toolCalls } = row;
    const text = seen.has(row.id) ? '' : textOf(row);
    if (text) seen.add(row.id);
    if (type === 'user') {
      settle(partsOf(row.content), line);
      if (text && !text.startsWith('<session_context>')) entries.push({ type: 'prompt', line, at });
    }
    if (type !== 'gemini') return;
    if (text) addFromAgent(entries, { type: 'message', line, at, text });
    const logged = Array.isArray(toolCalls) ? toolCalls.filter(Boolean) : [];
    for (const { id: callId = '', name = '', args = {}, result } of logged) {
      const key = `${row.id} ${callId}`;
      if (!calls.has(key)) {
        const call: PastCall = { type: 'call', line, at, id: callId, action: pastAction(toAction, name, args, cwd) };
        calls.set(key, call);
        latestWithId.set(callId, call);
        addFromAgent(entries, call);
      }
      settle(partsOf(result), line);
    }
  });
  return { host: 'gemini', id: id ?? path.basename(file, '.jsonl'), file, entries, damagedLines };
}

/** A log does not name its folder. A file beside `chats` does, and a subagent's log lies one level deeper. */
function projectOf(file: string): string {
  const roots = ['../..', '../../..'].map((up) => readTextIfPresent(path.join(file, up, '.project_root'))?.trim());
  return roots.find(Boolean) ?? '/';
}

/**
 * The log never shows a yes. Counting its refusals as answers would make a call that was asked about again, and approved,
 * look like a way around a no. So every call counts as settled by the host.
 */
function outcomeOf(
  { output, error }: { output?: string; error?: string },
  line: number,
  { action }: PastCall,
): PastOutcome {
  const text = String(error ?? output ?? '');
  const ran = error === undefined;
  const failed = !ran || (action.tool === SHELL_TOOL && showsFailure(text));
  return { line, ran, failed, output: text, decidedBy: 'host-rule', changed: false };
}
