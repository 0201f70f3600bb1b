import { isObject } from '../../core/json.js';

/** What the model answers, in a host's own tool names. Text as `input` calls a free-form tool, which only Responses has. */
export type ModelTurn = { say: string } | { tool: string; input: object | string };

/** Side requests, such as for a session's title, offer no tools. */
export function offersTools(request: unknown): boolean {
  return isObject(request) && Array.isArray(request.tools) && request.tools.length > 0;
}

export function anthropicMessages(turn: ModelTurn, id: string): string {
  const [block, delta, reason] =
    'say' in turn
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: turn.say }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: turn.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(turn.input) },
          'tool_use',
        ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
  return namedEvents([
    { type: 'message_start', message: { ...message, stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage },
    { type: 'message_stop' },
  ]);
}

export function openAiResponses(turn: ModelTurn, id: string): string {
  const item = responseItem(turn, id);
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return namedEvents([
    { type: 'response.created', response: { id: `resp_${id}` } },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { id: `resp_${id}`, output: [item], usage } },
  ]);
}

function responseItem(turn: ModelTurn, id: string): object {
  if ('say' in turn)
    return { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: turn.say }] };
  const call = { call_id: `call_${id}`, name: turn.tool };
  return typeof turn.input === 'string'
    ? { type: 'custom_tool_call', ...call, input: turn.input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(turn.input) };
}

export function openAiChat(turn: ModelTurn, id: string): string {
  const chunk = (delta: object, finish_reason: string | null): string =>
    JSON.stringify({
      id: `chat_${id}`,
      object: 'chat.completion.chunk',
      created: 1,
      model: 'scripted',
      choices: [{ index: 0, delta, finish_reason }],
    });
  const call = (name: string, input: unknown): object => ({
    index: 0,
    id: `call_${id}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  });
  const [delta, reason] =
    'say' in turn ? [{ content: turn.say }, 'stop'] : [{ tool_calls: [call(turn.tool, turn.input)] }, 'tool_calls'];
  return [chunk({ role: 'assistant', ...delta }, null), chunk({}, reason), '[DONE]']
    .map((data) => `data: ${data}\n\n`)
    .join('');
}

function namedEvents(frames: ({ type: string } & Record<string, unknown>)[]): string {
  return frames.map((frame) => `event: ${frame.type}\ndata: ${JSON.stringify(frame)}\n\n`).join('');
}
