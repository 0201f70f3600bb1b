import { CountersignError, messageOf } from '../core/errors.js';
import { printable } from '../core/text.js';
import type { HookContext, HookOutput } from '../hosts/adapter.js';
import { HOOK_ADAPTERS } from '../hosts/adapters.js';
import { decode } from '../platform/files.js';
import { ownCommand, REMOVE_BY_HAND } from '../platform/launcher.js';
import { explainFailure } from '../platform/state.js';
import type { HookEvent, Reply } from '../session/events.js';
import { handle } from '../session/handle.js';

export const MAX_PAYLOAD_BYTES: number = 16 * 2 ** 20;

/** Shorter than any host's timeout, after which most of them run the tool. */
const TIME_TO_DECIDE_MS = 20_000;

/** A call that has been read, but not yet acted on. It may be received again, in another process. */
export interface Received {
  /** Absent where there is nothing to handle, as for a payload that is not valid. */
  event?: HookEvent;
  finish(this: void): Promise<HookOutput>;
}

/** One hook call, from the bytes that the host sent to what it gets back. It never throws. */
export async function respond(host: string, input: Buffer, eventName?: string): Promise<HookOutput> {
  return (await receive(host, input, eventName)).finish();
}

export async function receive(host: string, input: Buffer, eventName?: string): Promise<Received> {
  const named = await HOOK_ADAPTERS.get(host)?.();
  if (!named) {
    return settled({
      stderr: `Countersign knows no host "${printable(host)}". Use one of: ${[...HOOK_ADAPTERS.keys()].join(', ')}.`,
      exitCode: 2,
    });
  }
  let adapter = named;
  const text = decode(input);
  const deadline = Date.now() + TIME_TO_DECIDE_MS;
  const context: HookContext = { env: process.env, command: ownCommand(), deadline, eventName };
  const fail = (error: unknown): HookOutput =>
    adapter.fail(
      text,
      printable(`Countersign could not check this. ${explainFailure(error)}\n${REMOVE_BY_HAND}`),
      context,
    );
  try {
    const payload = parsePayload(text, input.length);
    const borrower = await HOOK_ADAPTERS.get(adapter.borrower?.(payload, context) ?? '')?.();
    if (borrower) {
      adapter = borrower;
      context.borrowed = true;
      if (borrower.hasOwnHooks?.(payload, context)) return settled({ exitCode: 0 });
    }
    const call = await adapter.read(payload, context);
    if (!call) return settled(adapter.noOpinion?.(payload, context) ?? { exitCode: 0 });
    const answer = async (): Promise<HookOutput> => call.answer(defused(await handle(call.event)));
    return { event: call.event, finish: () => answer().catch(fail) };
  } catch (error) {
    return settled(fail(error));
  }
}

/** The exact text for standard output and standard error. */
export function asLines({ stdout, stderr }: HookOutput): [stdout: string, stderr: string] {
  return [stdout ? `${stdout}\n` : '', stderr ? `${stderr}\n` : ''];
}

function settled(output: HookOutput): Received {
  return { finish: () => Promise.resolve(output) };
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
