import type { Command } from 'commander';
import type { Answerer } from '../../core/event.js';
import { printable } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { agentMarker } from '../../hosts/agent-shell.js';
import { accountName } from '../../platform/account.js';
import { attest } from '../../session/attest.js';
import { callerOf, sessionRunning, type Caller } from '../../session/caller.js';
import { callerOrRelay, runIdOption } from '../caller.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';
import { atTerminal } from '../person.js';

interface Options {
  evidence: string;
  runId?: string;
  json?: true;
}

export function define(command: Command): void {
  command
    .description('Put a manual proof on record, for the work tree as it is now')
    .argument('<proof>', 'its name in the policy')
    .requiredOption('--evidence <text>', 'what was done, and what it showed')
    .addOption(runIdOption())
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign attest seen_in_browser --evidence "Checkout works at 375 and 1280 px"'))
    .action(run);
}

function run(proof: string, options: Options): void {
  const request = { ...options, proof };
  const found = callerOrRelay({ command: 'attest', ...request });
  if (!found) return;
  const { project, session = sessionRunning(project, 'attest') } = found;
  const caller = callerOf(project, session, options.runId);
  const result = attest(caller, request, attesterFor(caller));
  if (options.json) printJson(result);
  else print(printable(result.message));
  process.exitCode = EXIT_CODES[result.verdict];
}

/** A person's only at a terminal, with no sign of an agent. */
function attesterFor({ session }: Caller): Answerer {
  if (session) return { by: session.host, channel: 'agent', person: false };
  const account = accountName();
  if (agentMarker()) return { by: `run as ${account}`, channel: 'agent', person: false };
  if (!atTerminal()) return { by: `run as ${account}, with no terminal`, channel: 'command-line', person: false };
  return { by: account, channel: 'terminal', person: true };
}
