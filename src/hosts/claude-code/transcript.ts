import path from 'node:path';
import type { PastCall, PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import type { Action } from '../../core/action.js';
import type { HostAnswer } from '../../session/events.js';
import type { Transcripts } from '../host.js';
import { addFromAgent, logsUnder, pastAction, visitRows } from '../logs/past-logs.js';
import { answerIn, blocksOf, type Block, type Row } from './outcome.js';
import { configFolder } from './places.js';
import { toAction } from './tools.js';

function folder(): string {
  return path.join(configFolder(), 'projects');
}

export const transcripts: Transcripts = { folder, find: () => logsUnder(folder()), read };

function read(file: string): Transcript {
  const entries: PastEntry[] = [];
  const calls = new Map<string | undefined, PastCall>();
  let entriesAtExit: number | undefined;
  const visit = (row: Row, line: number): void => {
    if (row.type === 'assistant') addAssistantRow(row, line, entries, calls);
    else if (row.type === 'user') addUserRow(row, line, entries, calls);
    // Claude Code writes this row as it exits. A resumed session goes on after it.
    else if (row.type === 'cost-state') entriesAtExit = entries.length;
  };
  // These rows repeat the whole conversation, and are most of the file.
  const damagedLines = visitRows(file, visit, (text) => text.startsWith('{"type":"api-request'));
  const ended = entriesAtExit === entries.length;
  return { host: 'claude-code', id: path.basename(file, '.jsonl'), file, entries, damagedLines, ended };
}

function addAssistantRow(row: Row, line: number, entries: PastEntry[], calls: Map<string | undefined, PastCall>): void {
  const { timestamp: at, cwd = '/' } = row;
  for (const { type, text, id = '', name = '', input = {} } of blocksOf(row)) {
    if (type === 'text') addFromAgent(entries, { type: 'message', line, at, text: String(text) });
    else if (type === 'tool_use') {
      const call: PastCall = { type: 'call', line, at, id, action: pastAction(toAction, name, input, cwd) };
      calls.set(id, call);
      addFromAgent(entries, call);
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
  // A hook's rewrite comes before anything is shown, and a tool with no effect gets the person's answer as its input.
  const changed =
    action.operations.length > 0 && (row.executedInput?.sources ?? []).some((name) => /permission/i.test(name));
  const failed = result.is_error === true && !row.toolCallEnded;
  return { line, ran, failed, output, decidedBy: deciderOf(row, answer, changed), changed };
}

function deciderOf({ permissionDecision }: Row, answer: HostAnswer, changed: boolean): PastOutcome['decidedBy'] {
  const { grantScope, reasonType, source } = permissionDecision ?? {};
  if (answer === 'person-refused') return 'person';
  if (changed) return 'approver';
  if (reasonType === 'rule' || source === 'hook') return 'host-rule';
  if (answer === 'accepted') return grantScope === undefined ? 'host-rule' : 'approver';
  return answer === 'program-refused' ? 'approver' : 'nobody';
}

function textOf(content: Block['content']): string {
  return Array.isArray(content) ? content.map((block) => block?.text ?? '').join('\n') : String(content ?? '');
}
