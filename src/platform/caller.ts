/** Set by the resident process, which does not descend from the host that it serves. */
export const CALLER_VARIABLE = 'COUNTERSIGN_CALLER_PID';

/** The process that was started for this call. Its ancestors lead to the agent's host. */
export function callerPid(): number {
  return Number(process.env[CALLER_VARIABLE]) || process.pid;
}
