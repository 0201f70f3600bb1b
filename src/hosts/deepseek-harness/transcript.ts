import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Decompress } from 'fzstd';
import type { PastCall, PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import { parseObject } from '../../core/json.js';
import type { Transcripts } from '../host.js';
import { addFromAgent, logsUnder, pastAction, visitRows } from '../logs/past-logs.js';
import { toAction } from './hook.js';
import { configFolder } from './settings.js';

interface Block {
  type?: string;
  text?: string;
  toolCallId?: string;
  isError?: boolean;
  content?: Block[];
}

interface Row {
  type?: string;
  time?: number;
  cwd?: string;
  data?: {
    id?: string;
    callId?: string;
    name?: string;
    arguments?: string;
    outcome?: string;
    reason?: { kind?: string };
    message?: { content?: Block[] };
  };
}

function folder(): string {
  return path.join(configFolder(), 'sessions');
}

export const transcripts: Transcripts = {
  folder,
  find: () => logsUnder(folder(), /^session\.jsonl(\.zstd)?$/),
  read,
};

function read(file: string): Transcript {
  const entries: PastEntry[] = [];
  const calls = new Map<string | undefined, { call: PastCall; answer?: string }>();
  const callAskedAbout = new Map<string | undefined, string | undefined>();
  let cwd = '/';
  let lastLine = 0;
  const visit = ({ type, time, data = {}, ...header }: Row, line: number): void => {
    const moment = { line, at: time ? new Date(time).toISOString() : undefined };
    const blocks = data.message?.content ?? [];
    lastLine = line;
    switch (type ?? '') {
      case 'session':
        cwd = header.cwd ?? cwd;
        break;
      case 'turn/start':
        entries.push({ ...moment, type: 'prompt' });
        break;
      case 'user/message':
        // The host also adds context of its own between steps. After a final message, that is a stop hook's feedback.
        if (entries.at(-1)?.type === 'message') entries.push({ ...moment, type: 'prompt' });
        break;
      case 'turn/end':
        if (data.reason?.kind === 'aborted') entries.push({ ...moment, type: 'interrupt' });
        break;
      case 'assistant/message':
        if (blocks.every((block) => block.type !== 'tool-call'))
          addFromAgent(entries, { ...moment, type: 'message', text: textOf(blocks) });
        break;
      case 'tool/call': {
        const input = parseObject<Record<string, unknown>>(data.arguments ?? '') ?? {};
        const action = pastAction(toAction, data.name ?? '', input, cwd);
        const call: PastCall = { ...moment, type: 'call', id: data.callId ?? '', action };
        calls.set(data.callId, { call });
        addFromAgent(entries, call);
        break;
      }
      case 'approval/asked':
        callAskedAbout.set(data.id, data.callId);
        break;
      case 'approval/decided': {
        const open = calls.get(callAskedAbout.get(data.id));
        if (open) open.answer = data.outcome;
        break;
      }
      case 'tool/result': {
        const [result = {}] = blocks;
        const open = calls.get(result.toolCallId);
        if (open) open.call.outcome = outcomeOf(result, open.answer, line);
      }
    }
  };
  const { bytes, isWhole } = file.endsWith('.zstd') ? decompress(file) : { bytes: readFileSync(file), isWhole: true };
  const damagedLines = [...visitRows(bytes, visit), ...(isWhole ? [] : [lastLine + 1])];
  return { host: 'deepseek-harness', id: path.basename(path.dirname(file)), file, entries, damagedLines };
}

/** Each append is a frame of its own. The last may still be being written, so the stream is never told to end. */
function decompress(file: string): { bytes: Buffer; isWhole: boolean } {
  const compressed = readFileSync(file);
  const chunks: Uint8Array[] = [];
  try {
    new Decompress((chunk) => chunks.push(chunk)).push(compressed);
    return { bytes: Buffer.concat(chunks), isWhole: chunks.length > 0 || compressed.length === 0 };
  } catch {
    return { bytes: Buffer.concat(chunks), isWhole: false };
  }
}

/** A command that ran and failed is no error to the host: its text ends with the exit code. */
function outcomeOf({ isError, content = [] }: Block, answer: string | undefined, line: number): PastOutcome {
  const output = textOf(content);
  const failed = isError === true || /\[exit code: \d+\]\s*$/.test(output);
  const ran = !isError || answer === 'allowed-once';
  const wasAnswered = answer === 'allowed-once' || answer === 'rejected';
  const decidedBy = wasAnswered ? 'approver' : answer ? 'nobody' : 'host-rule';
  return { line, ran, failed, output, decidedBy, changed: false };
}

function textOf(blocks: Block[]): string {
  return blocks.map(({ type, text }) => (type === 'text' ? text : '')).join('');
}
