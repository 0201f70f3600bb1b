import { spawnSync } from 'node:child_process';
import { systemCode } from '../../../core/errors.js';
import { callerPid } from '../../../platform/caller.js';
import { toolEnvironment } from '../../../platform/programs.js';

export interface RunningProcess {
  pid: number;
  parent: number;
  group: number;
  user: number;
  /** Undefined for a process with no terminal. */
  terminal: string | undefined;
  /** Epoch milliseconds, to the second. */
  startedAt: number;
  command: string;
}

const TIME_LIMIT = 2000;

/** What a read-only tool such as `pgrep` prints: nothing if it is not installed, and undefined if it does not finish. */
function outputOf(program: string, args: readonly string[]): string | undefined {
  const { stdout, error } = spawnSync(program, args, {
    encoding: 'utf8',
    env: toolEnvironment(),
    timeout: TIME_LIMIT,
    maxBuffer: 2 ** 26,
  });
  if (error) return systemCode(error) === 'ENOENT' ? '' : undefined;
  return stdout;
}

export function pidsFrom(program: 'pgrep' | 'lsof' | 'fuser', args: readonly string[]): number[] | undefined {
  const output = outputOf(program, args);
  return output === undefined ? undefined : (output.match(/\d+/g) ?? []).map(Number);
}

/** Every process by its id, or undefined where `ps` cannot list them. */
export function runningProcesses(): Map<number, RunningProcess> | undefined {
  const columns = ['pid', 'ppid', 'pgid', 'uid', 'tty', 'etime', 'args'].flatMap((name) => ['-o', `${name}=`]);
  const listing = outputOf('ps', ['-A', '-ww', ...columns]);
  if (!listing) return undefined;
  const now = Date.now();
  const processes = listing
    .trim()
    .split('\n')
    .map((line): RunningProcess => {
      const [pid, parent, group, user, terminal = '?', elapsed = '', ...command] = line.trim().split(/\s+/);
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        user: Number(user),
        terminal: terminal.startsWith('?') ? undefined : terminal,
        startedAt: now - 1000 * secondsIn(elapsed),
        command: command.join(' '),
      };
    });
  return new Map(processes.map((entry) => [entry.pid, entry]));
}

/** `ps` writes [[days-]hours:]minutes:seconds. */
function secondsIn(elapsed: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
  return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}

/** A process and its ancestors, nearest first. */
export function lineage(pid: number, processes: ReadonlyMap<number, RunningProcess>): RunningProcess[] {
  const line = new Set<RunningProcess>();
  for (let entry = processes.get(pid); entry && !line.has(entry); entry = processes.get(entry.parent)) line.add(entry);
  return [...line];
}

/**
 * The agent's own processes began during its session, as this user, and on no terminal but the agent's.
 * They descend from the agent's host, which is an ancestor of `self`, or were left to init when their shell ended.
 */
export function startedByAgent(
  pid: number,
  processes: ReadonlyMap<number, RunningProcess>,
  sessionStart: number,
  self: number = callerPid(),
): boolean {
  const ours = lineage(self, processes);
  const line = lineage(pid, processes);
  const joins = line.findIndex((entry) => ours.includes(entry) || /^\S*systemd --user/.test(entry.command));
  const branch = joins < 0 ? line : line.slice(0, joins);
  const hostTerminal = ours.find(({ terminal }) => terminal !== undefined)?.terminal;
  // A host may give its shells terminals of their own. A person's tabs hang from further up, from a terminal program.
  const isUnderHost = hostTerminal !== undefined && line[joins]?.terminal === hostTerminal;
  return (
    branch.length > 0 &&
    branch.every(
      ({ startedAt, user, terminal }) =>
        startedAt >= sessionStart &&
        user === ours[0]?.user &&
        (isUnderHost || terminal === undefined || terminal === hostTerminal),
    )
  );
}
