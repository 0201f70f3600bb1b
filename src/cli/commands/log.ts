import type { Command } from 'commander';
import { counted, printable } from '../../core/text.js';
import { listSessions, oneSession, readRecordsAndDamage } from '../../ledger/read.js';
import { findProject } from '../../platform/project.js';
import { renderSession } from '../../report/log.js';
import { paint } from '../../report/style.js';
import { examples, print, printJson } from '../output.js';
import { define as defineExport } from './log-export.js';
import { define as definePrune } from './log-prune.js';
import { define as defineVerify } from './log-verify.js';

interface Options {
  session?: string;
  all?: boolean;
  json?: boolean;
}

const RECENT_SESSIONS = 10;

export function define(command: Command): void {
  command
    .description('Show what was stopped, approved and checked in this project')
    .option('--session <id>', 'only this session: the start of its id, or "last"')
    .option('--all', 'every session, not just the last ten, and the calls that were allowed')
    .option('--json', 'print every record as JSON')
    .addHelpText('after', examples('countersign log', 'countersign log verify'))
    // Or the subcommands' --json would be taken for this one's.
    .enablePositionalOptions()
    .hook('preSubcommand', refuseEarlyOptions)
    .allowExcessArguments()
    .action(log);
  defineVerify(command.command('verify'));
  defineExport(command.command('export'));
  definePrune(command.command('prune'));
}

/** In `log --json verify` the option would be this command's, and have no effect. */
function refuseEarlyOptions(command: Command, subcommand: Command): void {
  const [option] = Object.keys(command.opts());
  if (option) command.error(`--${option} stands before '${subcommand.name()}'. Put its options after it`);
}

function log({ session: name, all = false, json }: Options, command: Command): void {
  const [word] = command.args;
  if (word) command.error(`unknown command '${word}'. Use verify, export or prune, or --session for one session`);
  const project = findProject(process.cwd());
  const keys = name === 'last' ? [oneSession(project, name)] : listSessions(project, name);
  const shown = all || json ? keys : keys.slice(-RECENT_SESSIONS);
  const sessions = shown.map((session) => ({ session, records: readRecordsAndDamage(project, session) }));
  if (json) return printJson({ project: project.root, sessions });
  if (keys.length === 0)
    return print(printable(`Nothing is recorded for ${project.root} yet. \`countersign doctor\` checks the install.`));
  if (shown.length < keys.length)
    print(paint('dim', `${counted(keys.length - shown.length, 'earlier session')} not shown; add --all.`), '');
  print(sessions.map((session) => renderSession(session, all)).join('\n\n'));
}
