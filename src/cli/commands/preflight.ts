import type { Command } from 'commander';
import { renderPreflight } from '../../report/handover.js';
import { preflight } from '../../session/handover/preflight.js';
import { callerOrRelay, runIdOption } from '../caller.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

export function define(command: Command): void {
  command
    .description('Show the state of the repository, its checks and leases, and what was left unproven')
    .addOption(runIdOption())
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign preflight'))
    .action(({ runId, json }: { runId?: string; json?: true }) => {
      const caller = callerOrRelay({ command: 'preflight', runId, json });
      if (!caller) return;
      const report = preflight(caller);
      if (json) printJson(report);
      else print(renderPreflight(report));
    });
}
