import type { Event } from '../core/event.js';
import { TERMINAL_LEDGER } from '../ledger/layout.js';
import { recordAndSign } from '../ledger/write.js';
import type { Project } from '../platform/project.js';
import { writtenPolicy } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import { pendingCalls } from './pending.js';
import { openRun, type Run } from './runs.js';
import { findSessions, type Session } from './session.js';

/** On whose behalf a command runs: an agent's session, a named run, or neither. */
export interface Caller {
  project: Project;
  session?: Session | undefined;
  run?: Run | undefined;
  /** Writes to the run's ledger, else the session's, else the terminal's. */
  record: (event: Event) => void;
}

/** A call that the host refused never reports back, so an old one is taken to be over. */
const LONGEST_CALL_MS = 10 * 60_000;

export function callerOf(project: Project, session: Session | undefined, runId?: string): Caller {
  const run = runId === undefined ? undefined : openRun(project, runId);
  // A session's ledger is signed at its next stop.
  const record = (event: Event): void =>
    session && !run ? session.record(event) : recordAndSign(project, run?.ledger ?? TERMINAL_LEDGER, event);
  return { project, session, run, record };
}

/** The session whose agent ran this command, by the ids in the command's environment. Where one host runs inside another, it is the newer. */
export function callingSession(project: Project, ids: readonly string[]): Session | undefined {
  return ids.length === 0 ? undefined : findSessions(project).find(({ id }) => ids.includes(id));
}

/** The session with a tool call under way in which the guard saw `countersign NAME`. No environment can hide that. */
export function sessionRunning(project: Project, name: string): Session | undefined {
  return findSessions(project).find((session) =>
    pendingCalls(session).some(
      ({ ownCommands, startedAt }) => ownCommands?.includes(name) && Date.now() - startedAt < LONGEST_CALL_MS,
    ),
  );
}

/** An untrusted session's policy has no commands, and whoever runs a command on purpose means the project's own. */
export function policyOf({ project, session }: Caller): Policy {
  return session && session.trust !== 'untrusted' ? session.policy : writtenPolicy(project);
}
