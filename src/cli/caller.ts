import { Option } from 'commander';
import { agentCallId, agentSessionIds } from '../hosts/agent-shell.js';
import { findProject } from '../platform/project.js';
import { callerOf, callingSession, type Caller } from '../session/caller.js';
import type { Errand } from '../session/relay/errands.js';
import { relayLine } from '../session/relay/request.js';
import { handOver } from './relay.js';

export function runIdOption(): Option {
  return new Option(
    '--run-id <id>',
    'outside an agent, share a baseline and a ledger session with other commands of this id',
  );
}

/** Who runs this command. Undefined where a sandbox keeps it from the state folder, and the hook is left to do `errand`. */
export function callerOrRelay(errand: Errand): Caller | undefined {
  const project = findProject(process.cwd());
  const session = callingSession(project, agentSessionIds());
  const line = relayLine(session, agentCallId(), errand);
  if (line === undefined) return callerOf(project, session, errand.runId);
  handOver(line, errand.json);
  return undefined;
}
