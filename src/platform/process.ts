import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { CountersignError, systemCode } from '../core/errors.js';
import { BoundedText } from './bounded-text.js';
import { isRunning, killTree } from './process-tree.js';

export interface ProcessOptions {
  cwd: string;
  /** The whole environment. Ours, if left out. */
  env?: NodeJS.ProcessEnv;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Gets all of the output as it comes, including what `output` leaves out. */
  onOutput?: (text: string) => void;
  /** Gets the process's standard output and input, for a program that holds a conversation. */
  talk?: (from: Readable, to: Writable) => void;
}

export interface ProcessResult {
  /** Null when a signal ended it. 127, as from a shell, when there is no such program. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
  aborted: boolean;
  durationMs: number;
  /** Standard output and standard error, merged. Past about 8 million characters, the middle is left out. */
  output: string;
}

/** How long to read on after the exit, when a process that left the group still holds the pipes. */
const DRAIN_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const BASH = '/bin/bash';
const WINDOWS = process.platform === 'win32';

/** Runs a shell line or an argument list, with no input unless `talk` gives some. Whatever it starts ends with it, and with us. */
export async function runProcess(command: string | readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const startedAt = performance.now();
  const output = new BoundedText();
  const stoppedBy = { timedOut: false, aborted: options.signal?.aborted ?? false };
  const result = (exit: Exit): ProcessResult => {
    return { ...exit, ...stoppedBy, durationMs: Math.round(performance.now() - startedAt), output: output.toString() };
  };
  if (stoppedBy.aborted) return result({ exitCode: null, signal: null });

  const child = start(command, options);
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output.add(text);
      options.onOutput?.(text);
    });
  }
  // A write to a process that has ended fails, and its exit status says why.
  child.stdin?.on('error', () => {});
  if (child.stdout && child.stdin) options.talk?.(child.stdout, child.stdin);
  const stopFor = (reason: keyof typeof stoppedBy) => (): void => {
    if (!isRunning(child)) return;
    stoppedBy[reason] = true;
    killTree(child);
  };
  const timer = setTimeout(stopFor('timedOut'), Math.min(options.timeoutMs ?? Infinity, LONGEST_TIMER_MS));
  const abort = stopFor('aborted');
  options.signal?.addEventListener('abort', abort);
  const stopWatching = whenWeEnd(abort);
  try {
    return result(await exitOf(child));
  } catch (error) {
    const message = `Could not start ${child.spawnfile} in ${options.cwd}: ${systemCode(error) ?? String(error)}.`;
    if (systemCode(error) !== 'ENOENT') throw new CountersignError('bad-input', message, { cause: error });
    output.add(`${message}\n`);
    return result({ exitCode: 127, signal: null });
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', abort);
    stopWatching();
    child.stdout?.destroy();
    child.stderr?.destroy();
  }
}

type Exit = Pick<ProcessResult, 'exitCode' | 'signal'>;

function start(command: string | readonly string[], { cwd, env, talk }: ProcessOptions): ChildProcess {
  // Bash where there is one, since that is what the guard reads a line as.
  const shell = typeof command === 'string' && (!WINDOWS && existsSync(BASH) ? BASH : true);
  // One pipe for both streams keeps their lines in the order in which they were written.
  const [program = '', ...args] = typeof command === 'string' ? [WINDOWS ? command : `exec 2>&1; ${command}`] : command;
  // Detached, it leads a process group that one signal ends. On Windows that would open a console instead.
  return spawn(program, args, {
    cwd,
    env,
    shell,
    detached: !WINDOWS,
    windowsHide: true,
    stdio: [talk ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  });
}

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (exitCode, signal) => {
      killTree(child);
      const finish = (): void => resolve({ exitCode, signal });
      // The immediate lets output that is already in the pipe be read first, however busy the machine was.
      const timer = setTimeout(() => setImmediate(finish), DRAIN_MS);
      child.once('close', () => {
        clearTimeout(timer);
        finish();
      });
    });
  });
}

/** Calls `cleanUp` if this process exits or is interrupted. Returns the way to cancel that. */
export function whenWeEnd(cleanUp: () => void): () => void {
  const cancel = (): void => {
    process.off('exit', cleanUp);
    for (const signal of INTERRUPTS) process.off(signal, interrupted);
  };
  const interrupted = (signal: NodeJS.Signals): void => {
    cleanUp();
    cancel();
    // Listening turned off the default, which is to die of the signal.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  process.on('exit', cleanUp);
  for (const signal of INTERRUPTS) process.on(signal, interrupted);
  return cancel;
}
