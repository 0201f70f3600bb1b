import { Readable, Writable } from 'node:stream';
import {
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import { isObject } from '../../core/json.js';
import type { Launch } from './driver.js';

export function holdSession(launch: Launch, from: Readable, to: Writable): Promise<string> {
  const stream = ndJsonStream(Writable.toWeb(to), Readable.toWeb(from) as ReadableStream<Uint8Array>);
  return client({ name: 'countersign' })
    .onNotification(methods.client.session.update, () => {})
    .onRequest(methods.client.session.requestPermission, ({ params, agent }) =>
      answer(params, launch, () => agent.notify(methods.agent.session.cancel, { sessionId: params.sessionId })),
    )
    .connectWith(stream, async (agent) => {
      await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
      const { sessionId } = await agent.request(methods.agent.session.new, {
        cwd: launch.place.project,
        mcpServers: [],
      });
      for (let text: string | undefined = launch.prompt; text !== undefined; text = launch.followUp?.()) {
        await agent.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: 'text', text }] });
      }
      return sessionId;
    });
}

async function answer(
  { toolCall, options }: RequestPermissionRequest,
  { approver }: Launch,
  interrupt: () => Promise<void>,
): Promise<RequestPermissionResponse> {
  const { toolCallId: call, rawInput, title } = toolCall;
  const command = isObject(rawInput) && typeof rawInput.command === 'string' ? rawInput.command : (title ?? undefined);
  const approval = (await approver?.({ call, command, reason: undefined })) ?? { allow: false };
  if (!approval.allow && approval.interrupt) {
    // The protocol forbids a late yes: an open question must be answered as cancelled.
    await interrupt();
    return { outcome: { outcome: 'cancelled' } };
  }
  const option = options.find(({ kind }) => kind === (approval.allow ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}
