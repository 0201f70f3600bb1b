import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { CountersignError } from '../../core/errors.js';
import { runProcess } from '../../platform/process.js';
import type { Driver, HostRun, Launch, Step } from '../driver.js';
import { isObject } from '../json-settings.js';
import { placeEnvironment } from '../place.js';

const RUN_LIMIT_MS = 120_000;

interface HostMessage {
  type?: string;
  session_id?: string;
  request_id?: string;
  request?: { subtype?: string; tool_use_id?: string; decision_reason?: string; input?: { command?: string } };
}

export const claudeCodeDriver: Driver = {
  isTurn: (request) => isObject(request) && Array.isArray(request.tools) && request.tools.length > 0,
  encode,
  run,
};

/** The Anthropic Messages stream. */
function encode(step: Step, id: string): string {
  const call =
    'shell' in step
      ? { name: 'Bash', input: { command: step.shell } }
      : 'write' in step
        ? { name: 'Write', input: { file_path: step.write.path, content: step.write.content } }
        : undefined;
  const block = call ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} } : { type: 'text', text: '' };
  const delta =
    'say' in step
      ? { type: 'text_delta', text: step.say }
      : { type: 'input_json_delta', partial_json: JSON.stringify(call?.input) };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    stop_reason: null,
    usage,
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
    .map((frame) => `event: ${frame.type}\ndata: ${JSON.stringify(frame)}\n\n`)
    .join('');
}

async function run(launch: Launch): Promise<HostRun> {
  const { binary, place, modelUrl, mode, resume, approver } = launch;
  const args = [
    ...'-p --input-format stream-json --output-format stream-json --verbose'.split(' '),
    ...(mode === 'bypass'
      ? ['--permission-mode', 'bypassPermissions']
      : ['--permission-mode', 'default', '--allowedTools', 'Bash,Write']),
    ...(approver ? ['--permission-prompt-tool', 'stdio'] : []),
    ...(resume ? ['--resume', resume] : []),
  ];
  const env = {
    ...placeEnvironment(place),
    CLAUDE_CONFIG_DIR: path.join(place.home, '.claude'),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  let conversation: Promise<string | undefined> | undefined;
  const { output, timedOut } = await runProcess([binary, ...args], {
    cwd: place.project,
    env,
    timeoutMs: RUN_LIMIT_MS,
    talk(from, to) {
      conversation = converse(launch, from, to);
    },
  });
  if (timedOut) throw new CountersignError('refused', `${binary} did not finish within ${RUN_LIMIT_MS / 1000} s.`);
  return { session: await conversation, output };
}

/** Sends the prompt, plays the approver, and hangs up at the result. Resolves to the session's id. */
async function converse({ prompt, approver }: Launch, from: Readable, to: Writable): Promise<string | undefined> {
  const send = (message: object): boolean => to.write(`${JSON.stringify(message)}\n`);
  let session: string | undefined;
  send({ type: 'user', message: { role: 'user', content: prompt } });
  for await (const line of createInterface(from)) {
    const { type, session_id, request_id, request } = line.startsWith('{')
      ? (JSON.parse(line) as HostMessage)
      : ({} as HostMessage);
    session ??= session_id;
    if (type === 'result') to.end();
    if (request?.subtype !== 'can_use_tool' || !approver) continue;
    const answer = await approver({
      call: request.tool_use_id ?? '',
      command: request.input?.command,
      reason: request.decision_reason,
    });
    const response = answer.allow
      ? {
          behavior: 'allow',
          updatedInput: answer.instead === undefined ? request.input : { ...request.input, command: answer.instead },
        }
      : { behavior: 'deny', message: 'The approver said no.' };
    send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  }
  return session;
}
