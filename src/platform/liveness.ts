import { readFileSync, readlinkSync } from 'node:fs';
import { attempt, systemCode } from '../core/errors.js';
import { ifPresent } from './files.js';

/** Where the system tells, a process that has ended but was never reaped does not count. */
export function isAlive(pid: number): boolean {
  if (process.platform === 'linux') return birthOf(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}

/** When a living process started, in clock ticks. Only Linux tells. */
export function birthOf(pid: number): string | undefined {
  return attempt(() => {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The fields after the program's name, which may itself hold spaces and parentheses. See proc(5).
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, startTime] = [fields[0], fields[19]];
    return state === 'Z' ? undefined : startTime;
  });
}

/** Names the namespace in which this process's ids have their meaning. Empty where the system has none. */
export function processSpace(): string {
  return ifPresent(() => readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '') ?? '';
}
