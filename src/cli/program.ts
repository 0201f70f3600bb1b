import { Command } from 'commander';
import { packageVersion } from '../platform/package.js';
import { COMMANDS } from './commands.js';
import { examples, tell } from './output.js';

const EXIT_CODE_HELP = '\nExit codes: 0 pass, 1 fail, 2 bad input or usage, 3 incomplete, 4 suspect.';
/** Options whose value names something. An empty one is most often a shell variable that was not set. */
const NAMES_SOMETHING = /[<[](file|path|yaml|rev|id|key|url)[>\]]/;

/** The command tree. Only the help, and the advice on a mistyped name, load more than the `wanted` command. */
export async function buildProgram(wanted?: string): Promise<Command> {
  const program = new Command('countersign')
    .description('Stops an AI agent before it loses or leaks your work, checks its claims, and keeps the record')
    .version(packageVersion(), '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', examples('countersign demo', 'countersign init', 'countersign verify --help'))
    .addHelpText('after', EXIT_CODE_HELP)
    .enablePositionalOptions()
    .hook('preAction', (_, command) => refuseEmptyNames(command))
    .exitOverride();
  if (wanted === '--version' || wanted === '-V') return program;
  const all = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, [summary, load]]) => ({ heading, name, summary, load })),
  );
  const named = all.filter(({ name }) => name === wanted);
  for (const { heading, name, summary, load } of named.length > 0 ? named : all) {
    (await load()).define(program.command(name).summary(summary).helpGroup(`${heading}:`));
  }
  explainMisuse(program.commandsGroup('Help:'));
  return program;
}

/** Words the parser's errors like our own, and adds how the command is used, with the options that it requires. */
function explainMisuse(command: Command, parents: readonly string[] = []): void {
  const words = [...parents, command.name()];
  const name = words.join(' ');
  const required = command.options.filter(({ mandatory }) => mandatory).map(({ flags }) => flags);
  command.usage([...required, command.usage()].join(' '));
  const hint = `Usage: ${name} ${command.usage()}\n\`${name} --help\` has the options and an example.`;
  command.configureOutput({ outputError: (message) => tell(`countersign: ${asSentences(message)}\n${hint}`) });
  if (command.commands.length > 0) command.helpCommand('help [command]', "Show a command's options and examples");
  for (const subcommand of command.commands) explainMisuse(subcommand, words);
}

function asSentences(message: string): string {
  const [cause = '', ...suggestions] = message
    .replace(/^error: /, '')
    .trim()
    .split('\n');
  const sentence = `${cause.charAt(0).toUpperCase()}${cause.slice(1)}${cause.endsWith('.') ? '' : '.'}`;
  return [sentence, ...suggestions.map((line) => line.replace(/^\((.*)\)$/, '$1'))].join(' ');
}

function refuseEmptyNames(command: Command): void {
  const empty = command.options.find(
    (option) =>
      NAMES_SOMETHING.test(option.flags) && [command.getOptionValue(option.attributeName())].flat().includes(''),
  );
  if (empty) command.error(`option '${empty.flags}' was given an empty value`);
}
