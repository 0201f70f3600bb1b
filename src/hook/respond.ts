import { CountersignError, messageOf } from '../core/errors.js';
import { printable } from '../core/text.js';
import type { HookContext, HookOutput } from '../hosts/adapter.js';
import { HOOK_ADAPTERS } from '../hosts/adapters.js';
import { decode } from '../platform/files.js';
import { ownCommand, REMOVE_BY_HAND } from '../platform/launcher.js';
import { explainFailure } from '../platform/state.js';
import type { Reply } from '../session/events.js';
import { handle } from '../session/handle.js';

export const MAX_PAYLOAD_BYTES: number = 16 * 2 ** 20;

/** Shorter than any host's timeout, after which most of them run the tool. */
const TIME_TO_DECIDE_MS = 20_000;

/** One hook call, from the bytes that the host sent to what it gets back. It never throws. */
export async function respond(host: string, input: Buffer, eventName?: string): Promise<HookOutput> {
  let adapter = await HOOK_ADAPTERS.get(host)?.();
  if (!adapter) {
    return {
      stderr: `Countersign knows no host "${printable(host)}". Use one of: ${[...HOOK_ADAPTERS.keys()].join(', ')}.`,
      exitCode: 2,
    };
  }
  const text = decode(input);
  const deadline = Date.now() + TIME_TO_DECIDE_MS;
  const context: HookContext = { env: process.env, command: ownCommand(), deadline, eventName };
  try {
    const payload = parsePayload(text, input.length);
    const borrower = await HOOK_ADAPTERS.get(adapter.borrower?.(payload, context) ?? '')?.();
    if (borrower) {
      adapter = borrower;
      context.borrowed = true;
      if (borrower.hasOwnHooks?.(payload, context)) return { exitCode: 0 };
    }
    const call = await adapter.read(payload, context);
    if (!call) return adapter.noOpinion?.(payload, context) ?? { exitCode: 0 };
    return call.answer(defused(await handle(call.event)));
  } catch (error) {
    return adapter.fail(
      text,
      printable(`Countersign could not check this. ${explainFailure(error)}\n${REMOVE_BY_HAND}`),
      context,
    );
  }
}

function parsePayload(text: string, bytes: number): unknown {
  if (bytes > MAX_PAYLOAD_BYTES) {
    throw new CountersignError(
      'too-large',
      `The hook's payload is over the limit of ${MAX_PAYLOAD_BYTES / 2 ** 20} MB. Split the call.`,
    );
  }
  if (text.trim() === '')
    throw new CountersignError('bad-input', "The hook's input is empty; it expects a JSON payload on stdin.");
  try {
    return JSON.parse(text);
  } catch (error) {
    // Node quotes the text around the fault, which may hold a secret.
    throw new CountersignError(
      'bad-input',
      `The hook's input is not valid JSON (${messageOf(error).replace(/, (\.\.\.)?".*$/s, '')}).`,
    );
  }
}

/** Replies quote the agent's text, and hosts show them in a terminal. */
function defused({ hold, toAgent, toPerson }: Reply): Reply {
  return {
    hold: hold && { ...hold, reason: printable(hold.reason) },
    toAgent: toAgent && printable(toAgent),
    toPerson: toPerson && printable(toPerson),
  };
}
