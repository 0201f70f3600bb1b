import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { counted, indent, printable } from '../../core/text.js';
import { refuseAgents } from '../../hosts/agent-shell.js';
import { prunable, prune } from '../../ledger/prune.js';
import { findProject } from '../../platform/project.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';
import { agreed } from '../person.js';

const DAY_MS = 24 * 3600 * 1000;

export function define(command: Command): void {
  command
    .description("Delete old sessions from this project's ledger")
    .option('--older-than <days>', 'sessions last written more than this many days ago', '90')
    .option('--activate', 'delete them without asking')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign log prune --older-than 180'))
    .action(async ({ olderThan, activate, json }: { olderThan: string; activate?: boolean; json?: boolean }) => {
      refuseAgents('countersign log prune');
      if (!/^\d+d?$/.test(olderThan))
        throw new CountersignError('usage', `--older-than takes a number of days, not "${olderThan}".`);
      const project = findProject(process.cwd());
      const sessions = prunable(project, new Date(Date.now() - parseInt(olderThan, 10) * DAY_MS));
      if (sessions.length > 0) tell(`To delete:\n${printable(indent(sessions.join('\n')))}`);
      const pruned = sessions.length > 0 && (await agreed('Delete them for good?', activate)) ? sessions : [];
      for (const session of pruned) prune(project, session);
      if (json) printJson({ pruned });
      else print(pruned.length > 0 ? `Pruned ${counted(pruned.length, 'session')}.` : 'Nothing was pruned.');
    });
}
