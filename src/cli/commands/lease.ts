import type { Command } from 'commander';
import { printable } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { findProject } from '../../platform/project.js';
import { renderLeases } from '../../report/handover.js';
import { renderVerification } from '../../report/verify.js';
import { closeLease, revokeLease } from '../../session/leases/close.js';
import { openLease } from '../../session/leases/open.js';
import { listLeases, viewOf } from '../../session/leases/store.js';
import { callerOrRelay, runIdOption } from '../caller.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';

interface Common {
  runId?: string;
  json?: true;
}

const DEFAULT_MINUTES = 120;
const OPEN_EXAMPLE =
  'countersign lease open --goal "Fix the cart" --allowed-paths src/cart test/cart --forbid "git push"';
const CLOSE_EXAMPLE = 'countersign lease close --lease-id lease-3f9a2c71d0 --evidence "All tests pass."';

export function define(command: Command): void {
  command
    .description('Limit a subagent to the files of its task')
    .addHelpText('after', examples(OPEN_EXAMPLE, CLOSE_EXAMPLE));
  const verb = (name: string, description: string, example: string): Command =>
    command
      .command(name)
      .description(description)
      .addOption(runIdOption())
      .option(...JSON_OPTION)
      .addHelpText('after', examples(example));

  verb('open', "Set paths aside for a task. Put the lease's id in the subagent's prompt", OPEN_EXAMPLE)
    .requiredOption('--goal <text>', 'the task')
    .requiredOption('--allowed-paths <paths...>', 'the files, folders and globs that it may change')
    .option('--forbid <rule...>', 'a guard rule, a path or a command that it must keep away from')
    .option('--minutes <number>', 'how long it lasts', Number, DEFAULT_MINUTES)
    .action(open);
  verb('list', 'Show the leases that are open or have expired', 'countersign lease list')
    .option('--all', 'also those that were closed or revoked')
    .action(list);
  verb('close', 'Check the diff and the evidence of a lease, and close it if both hold', CLOSE_EXAMPLE)
    .requiredOption('--lease-id <id>', "the lease's id, from `lease open` or `lease list`")
    .requiredOption('--evidence <text>', 'what was done; its claims are verified')
    .action(close);
  verb('revoke', 'End a lease with its work unchecked', 'countersign lease revoke --lease-id lease-3f9a2c71d0')
    .requiredOption('--lease-id <id>', "the lease's id, from `lease open` or `lease list`")
    .action(revoke);
}

function open(options: Common & { goal: string; allowedPaths: string[]; forbid?: string[]; minutes: number }): void {
  const request = { forbid: [], ...options, cwd: process.cwd() };
  const caller = callerOrRelay({ command: 'lease open', ...request });
  if (caller) show(openLease(caller, request), options);
}

function list({ all, json }: Common & { all?: true }): void {
  const leases = listLeases(findProject(process.cwd())).flatMap((lease) => (lease.ended && !all ? [] : viewOf(lease)));
  if (json) printJson({ leases });
  else print(renderLeases(leases));
}

async function close(options: Common & { leaseId: string; evidence: string }): Promise<void> {
  const caller = callerOrRelay({ command: 'lease close', ...options });
  if (!caller) return;
  const closing = await closeLease(caller, options, { onProgress: tell });
  if (!options.json && closing.report?.claims.length) print(renderVerification(closing.report), '');
  show(closing, options);
  process.exitCode = EXIT_CODES[closing.verdict];
}

function revoke(options: Common & { leaseId: string }): void {
  const caller = callerOrRelay({ command: 'lease revoke', ...options });
  if (caller) show(revokeLease(caller, options.leaseId), options);
}

function show(result: { message: string }, { json }: Common): void {
  if (json) printJson(result);
  else print(printable(result.message));
}
