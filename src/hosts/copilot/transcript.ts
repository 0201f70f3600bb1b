import { existsSync } from 'node:fs';
import path from 'node:path';
import type { PastCall, PastEntry, PastOutcome, Transcript } from '../../audit/sources/transcript.js';
import { listFolder } from '../../platform/files.js';
import type { Transcripts } from '../host.js';
import { addFromAgent, pastAction, visitRows } from '../logs/past-logs.js';
import { logFile, sessionsFolder, type Row } from './log.js';
import { toAction } from './tools.js';

/** The log calls any ACP client's answer a human's, so it never proves that a person gave one. */
const DECIDERS: ReadonlyMap<string | undefined, PastOutcome['decidedBy']> = new Map([
  ['human_response', 'approver'],
  ['assisted_approval', 'approver'],
  ['unattended_fallback', 'nobody'],
]);

export const transcripts: Transcripts = {
  folder: sessionsFolder,
  find: () => listFolder(sessionsFolder()).sort().map(logFile).filter(existsSync),
  read,
};

function read(file: string): Transcript {
  const entries: PastEntry[] = [];
  const calls = new Map<string | undefined, { call: PastCall; decisionSource?: string }>();
  let cwd = '/';
  const damagedLines = visitRows<Row>(file, (row, line) => {
    const { type, timestamp: at, agentId } = row;
    const data = row.data ?? {};
    const text = messageIn(row);
    if (text) return addFromAgent(entries, { type: 'message', line, at, text });
    if (type?.startsWith('session.')) cwd = data.context?.cwd ?? data.cwd ?? cwd;
    const open = calls.get(data.toolCallId);
    switch (type ?? '') {
      case 'tool.execution_start': {
        const action = pastAction(toAction, data.toolName ?? '', data.arguments ?? {}, cwd);
        const call: PastCall = { type: 'call', line, at, id: data.toolCallId ?? '', action };
        calls.set(data.toolCallId, { call });
        return agentId ? addFromSubagent(entries, call) : addFromAgent(entries, call);
      }
      case 'permission.completed':
        if (open) open.decisionSource = data.decisionSource;
        return;
      case 'tool.execution_complete':
        if (open) open.call.outcome = outcomeOf(data, line, open.decisionSource);
        return;
      case 'user.message':
      case 'system.notification':
      case 'abort':
        if (!agentId) entries.push({ type: type === 'abort' ? 'interrupt' : 'prompt', line, at });
    }
  });
  return { host: 'copilot', id: path.basename(path.dirname(file)), file, entries, damagedLines };
}

/** A background subagent goes on through an interrupt, and after the main agent's last message. */
function addFromSubagent(entries: PastEntry[], call: PastCall): void {
  if (entries.at(-1)?.type === 'interrupt') entries.pop();
  entries.push(call);
}

/** What the agent said to the person in this row. In autopilot, it ends its work with a tool's summary. */
function messageIn({ type, data, agentId }: Row): string | undefined {
  if (agentId) return undefined;
  const text = (type === 'assistant.message' && data?.content) || (type === 'session.task_complete' && data?.summary);
  return typeof text === 'string' ? text : undefined;
}

function outcomeOf(
  { success, error, result, shellExecution }: NonNullable<Row['data']>,
  line: number,
  decisionSource: string | undefined,
): PastOutcome {
  const ran = error?.code !== 'denied' && error?.code !== 'rejected';
  // A command that exits with an error is still logged as a success.
  const failed = success !== true || Boolean(shellExecution?.exitCode);
  const output = String(result?.content ?? error?.message ?? '');
  return { line, ran, failed, output, decidedBy: DECIDERS.get(decisionSource) ?? 'host-rule', changed: false };
}
