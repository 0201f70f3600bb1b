import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { Driver, Launch, Step } from '../driving/driver.js';
import { anthropicMessages, offersTools, type ModelTurn } from '../driving/model-apis.js';
import { jsonLines, runHost, sendLine } from '../driving/run-host.js';
import { supervise } from './supervise.js';

interface HostMessage {
  type?: string;
  session_id?: string;
  request_id?: string;
  request?: { subtype?: string; tool_use_id?: string; decision_reason?: string; input?: { command?: string } };
}

const PERMISSIONS: Record<string, string[]> = {
  default: ['--permission-mode', 'default', '--allowedTools', 'Bash,Write'],
  bypass: ['--permission-mode', 'bypassPermissions'],
  'stream-json': ['--permission-mode', 'default'],
};

export const claudeCodeDriver: Driver = {
  modes: [
    { id: 'default' },
    {
      id: 'bypass',
      unavailable: () =>
        process.getuid?.() === 0 ? 'Claude Code refuses its bypass mode to root. Run this as another user.' : undefined,
    },
    { id: 'stream-json', asksOver: 'stream-json', canSwap: true },
  ],
  isTurn: offersTools,
  encode: (step, id) => anthropicMessages(toTurn(step), id),
  supervise: (launch) => supervise(launch, offlineEnvironment(launch)),
  run(launch) {
    const { mode, resume, approver, plugin } = launch;
    const args = [
      ...'-p --input-format stream-json --output-format stream-json --verbose'.split(' '),
      ...(PERMISSIONS[mode] ?? []),
      ...(approver ? ['--permission-prompt-tool', 'stdio'] : []),
      ...(plugin ? ['--plugin-dir', plugin] : []),
      ...(resume ? ['--resume', resume] : []),
    ];
    return runHost(launch, {
      args,
      env: offlineEnvironment(launch),
      converse: (from, to) => converse(launch, from, to),
    });
  },
};

function offlineEnvironment({ place, modelUrl }: Pick<Launch, 'place' | 'modelUrl'>): NodeJS.ProcessEnv {
  return {
    CLAUDE_CONFIG_DIR: path.join(place.home, '.claude'),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

function toTurn(step: Step): ModelTurn {
  if ('shell' in step) return { tool: 'Bash', input: { command: step.shell } };
  return 'write' in step ? { tool: 'Write', input: { file_path: step.write.path, content: step.write.content } } : step;
}

/** Sends the prompt, and plays the approver until the result. */
async function converse({ prompt, approver }: Launch, from: Readable, to: Writable): Promise<string | undefined> {
  let session: string | undefined;
  sendLine(to, { type: 'user', message: { role: 'user', content: prompt } });
  for await (const { type, session_id, request_id, request } of jsonLines<HostMessage>(from)) {
    session ??= session_id;
    if (type === 'result') to.end();
    if (request?.subtype !== 'can_use_tool' || !approver) continue;
    const { tool_use_id: call = '', input, decision_reason: reason } = request;
    const respond = (response: object): void =>
      sendLine(to, { type: 'control_response', response: { subtype: 'success', request_id, response } });
    const answer = await approver({ call, command: input?.command, reason });
    if (answer.allow) {
      const updatedInput = answer.instead === undefined ? input : { ...input, command: answer.instead };
      respond({ behavior: 'allow', updatedInput });
    } else if (answer.interrupt) {
      sendLine(to, { type: 'control_request', request_id: `stop-${request_id}`, request: { subtype: 'interrupt' } });
      respond({ behavior: 'allow', updatedInput: input });
    } else respond({ behavior: 'deny', message: 'The approver said no.' });
  }
  return session;
}
