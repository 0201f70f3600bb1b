import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { PastCall, PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import type { Action } from '../../core/action.js';
import { ifPresent, linesOf } from '../../platform/files.js';
import type { Transcripts } from '../host.js';
import { parseLogRow } from '../log-rows.js';
import { pastAction } from '../past-logs.js';
import { answerIn, blocksOf, type Block, type Row } from './outcome.js';
import { configFolder } from './plugin.js';
import { toAction } from './tools.js';

function folder(): string {
  return path.join(configFolder(), 'projects');
}

export const transcripts: Transcripts = {
  folder,
  find() {
    const names = ifPresent(() => readdirSync(folder(), { recursive: true, encoding: 'utf8' })) ?? [];
    return names
      .filter((name) => name.endsWith('.jsonl'))
      .sort()
      .map((name) => path.join(folder(), name));
  },
  read,
};

function read(file: string): Transcript {
  const transcript: Transcript = {
    host: 'claude-code',
    id: path.basename(file, '.jsonl'),
    file,
    entries: [],
    damagedLines: [],
  };
  const calls = new Map<string | undefined, PastCall>();
  for (const { number: line, text, ended } of linesOf(readFileSync(file))) {
    // These rows repeat the whole conversation, and are most of the file.
    if (text.startsWith('{"type":"api-request') || text.trim() === '') continue;
    const row = parseLogRow<Row>(text);
    if (!row && ended) transcript.damagedLines.push(line);
    if (row?.type === 'assistant') addAssistantRow(row, line, transcript.entries, calls);
    else if (row?.type === 'user') addUserRow(row, line, transcript.entries, calls);
  }
  return transcript;
}

function addAssistantRow(row: Row, line: number, entries: PastEntry[], calls: Map<string | undefined, PastCall>): void {
  const { timestamp: at, cwd = '/' } = row;
  for (const { type, text, id = '', name = '', input = {} } of blocksOf(row)) {
    if (type !== 'text' && type !== 'tool_use') continue;
    // Text that is followed by more from the agent was not the end of its turn.
    if (entries.at(-1)?.type === 'message') entries.pop();
    if (type === 'text') entries.push({ type: 'message', line, at, text: String(text) });
    else {
      const call: PastCall = { type: 'call', line, at, id, action: pastAction(toAction, name, input, cwd) };
      calls.set(id, call);
      entries.push(call);
    }
  }
}

function addUserRow(row: Row, line: number, entries: PastEntry[], calls: Map<string | undefined, PastCall>): void {
  const blocks = blocksOf(row);
  const results = blocks.filter(({ type }) => type === 'tool_result');
  for (const result of results) {
    const call = calls.get(result.tool_use_id);
    if (call) call.outcome = outcomeOf(row, result, line, call.action);
  }
  if (results.length > 0) return;
  const isInterrupt = textOf(blocks).startsWith('[Request interrupted by user');
  // A stop hook's feedback is no prompt, but it does show that the message before it ended a turn.
  if (row.isMeta && entries.at(-1)?.type !== 'message') return;
  entries.push({ type: isInterrupt ? 'interrupt' : 'prompt', line, at: row.timestamp });
}

function outcomeOf(row: Row, result: Block, line: number, action: Action): PastOutcome {
  const output = textOf(result.content);
  // Versions that mark no refusals say so only in the result's text.
  const isRefusal =
    result.is_error === true &&
    /^(The user doesn't want to|Permission (to use|for this)|<tool_use_error>)/.test(output);
  const answer = !row.toolDenialKind && isRefusal ? 'unanswered' : answerIn(row);
  const ran = answer === 'accepted';
  const { grantScope, reasonType, source } = row.permissionDecision ?? {};
  const byRule = reasonType === 'rule' || source === 'hook';
  const wasAsked = !byRule && (answer === 'program-refused' || (ran && grantScope !== undefined));
  // A hook's rewrite comes before anything is shown, and a tool with no effect gets the person's answer as its input.
  const changed =
    action.operations.length > 0 && (row.executedInput?.sources ?? []).some((name) => /permission/i.test(name));
  const decidedBy =
    answer === 'person-refused' ? 'person' : wasAsked || changed ? 'approver' : ran || byRule ? 'host-rule' : 'nobody';
  return { line, ran, failed: result.is_error === true && !row.toolCallEnded, output, decidedBy, changed };
}

function textOf(content: Block['content']): string {
  return Array.isArray(content) ? content.map((block) => block?.text ?? '').join('\n') : String(content ?? '');
}
