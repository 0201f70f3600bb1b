import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { CountersignError, messageOf } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { runProcess } from '../../platform/process.js';
import { stateFolder } from '../../platform/state.js';
import type { HostRun, Launch, Place } from './driver.js';
import { placeEnvironment } from './place.js';

const RUN_LIMIT_MS = 120_000;
/** How long a host may take to exit once the conversation is over. */
const EXIT_GRACE_MS = 5000;

/** Speaks a host's control protocol to the end of the session. Resolves to the session's id. */
export type Conversation = (from: Readable, to: Writable) => Promise<string | undefined>;

export interface HostCommand {
  args: string[];
  /** Added to an otherwise empty environment. */
  env?: NodeJS.ProcessEnv;
  /** Without one, the host's standard input is closed. */
  converse?: Conversation;
  limitMs?: number;
}

/** The cache outlives the place, because some hosts unpack themselves into it, which takes seconds. */
function hostEnvironment(place: Place): NodeJS.ProcessEnv {
  return { ...placeEnvironment(place), PWD: place.project, XDG_CACHE_HOME: path.join(stateFolder(), 'cache/hosts') };
}

/** Runs a host in its throwaway place until it exits. */
export async function runHost(
  { binary, place }: Pick<Launch, 'binary' | 'place'>,
  { args, env, converse, limitMs = RUN_LIMIT_MS }: HostCommand,
): Promise<HostRun> {
  const hangUp = new AbortController();
  let conversation: Promise<{ session?: string; failure?: string }> | undefined;
  const talk = (from: Readable, to: Writable): void => {
    conversation = converse?.(from, to)
      .then(
        (session) => ({ session }),
        (error: unknown) => ({ failure: messageOf(error) }),
      )
      .finally(() => {
        to.end();
        from.resume();
        setTimeout(() => hangUp.abort(), EXIT_GRACE_MS).unref();
      });
  };
  const { output, exitCode, timedOut } = await runProcess([binary, ...args], {
    cwd: place.project,
    env: { ...hostEnvironment(place), ...env },
    timeoutMs: limitMs,
    signal: hangUp.signal,
    talk: converse && talk,
  });
  if (timedOut) throw new CountersignError('refused', `${binary} did not finish within ${limitMs / 1000} s.`);
  const { session, failure } = (await conversation) ?? {};
  if (failure !== undefined)
    throw new CountersignError('refused', `${binary} broke off (${failure}): ${oneLine(output.slice(-300), 300)}`);
  return { session, output, exitCode };
}

/** The messages of a protocol that has one JSON object a line. */
export async function* jsonLines<Message>(from: Readable): AsyncGenerator<Message> {
  const lines = createInterface(from);
  // A stream that is destroyed never ends, and its reader would wait for ever.
  from.once('close', () => lines.close());
  for await (const line of lines) if (line.startsWith('{')) yield JSON.parse(line) as Message;
}

export function sendLine(to: Writable, message: object): void {
  to.write(`${JSON.stringify(message)}\n`);
}
