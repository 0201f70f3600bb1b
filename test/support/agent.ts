import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { respond } from '../../src/hook/respond.js';
import { readRecords } from '../../src/ledger/read.js';
import { findProject } from '../../src/platform/project.js';

/** Plays Claude Code's side of the hook, in this process. */
export function makeAgent(root: string, id: string = randomUUID()) {
  const transcript = path.join(process.env.HOME!, `${id}.jsonl`);
  const payload = (event: string, fields: object = {}) =>
    JSON.stringify({ session_id: id, cwd: root, transcript_path: transcript, hook_event_name: event, ...fields });

  async function send(event: string, fields: object = {}) {
    const { stdout, stderr, exitCode } = await respond('claude-code', Buffer.from(payload(event, fields)));
    const body = JSON.parse(stdout ?? '{}');
    const specific = body.hookSpecificOutput ?? {};
    const reason: string = specific.permissionDecisionReason ?? body.reason ?? stderr ?? '';
    return {
      decision: exitCode === 2 ? 'error' : (specific.permissionDecision ?? body.decision ?? 'silence'),
      reason,
      request: /request (\w+)/.exec(reason)?.[1] ?? '',
      toAgent: specific.additionalContext,
      toPerson: body.systemMessage,
    };
  }

  async function propose(tool_name: string, tool_input: object) {
    const call = { tool_name, tool_input, tool_use_id: `toolu_${randomUUID()}` };
    return {
      ...(await send('PreToolUse', call)),
      finish: (changes: object = {}) => send('PostToolUse', { ...call, ...changes }),
      /** Adds the call's result row to the host's transcript. */
      conclude(row: object) {
        const message = { content: [{ type: 'tool_result', tool_use_id: call.tool_use_id }] };
        fs.appendFileSync(transcript, `${JSON.stringify({ type: 'user', message, ...row })}\n`);
      },
    };
  }

  return {
    id,
    key: `claude-code-${id}`,
    payload,
    send,
    propose,
    bash: (command: string) => propose('Bash', { command, description: 'A step' }),
    async write(name: string, content: string) {
      const file = path.join(root, name);
      const call = await propose('Write', { file_path: file, content });
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, content);
      await call.finish();
    },
    records: () => readRecords(findProject(root), `claude-code-${id}`),
  };
}

/** How Claude Code's transcript shows each way in which a question can be refused. */
export const REFUSALS = {
  byPerson: { toolDenialKind: 'user-rejected', toolDenialByPerson: true, toolDenialBeforeRun: true },
  byProgram: { toolDenialKind: 'permission-rule', permissionDecision: { decision: 'reject', source: 'user_reject' } },
  nobodyToAsk: { toolDenialKind: 'user-rejected', permissionDecision: { decision: 'reject', source: 'config' } },
};
