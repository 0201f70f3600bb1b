import { Command, CommanderError } from 'commander';
import { systemCode } from '../core/errors.js';
import { EXIT_CODES } from '../core/verdict.js';
import { packageVersion } from '../platform/package.js';
import { explainFailure } from '../platform/state.js';
import { COMMANDS } from './commands.js';
import { examples, tell } from './output.js';

export async function main(args: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? undefined : EXIT_CODES.usage));
  const program = new Command('countersign')
    .description('Stops an AI agent before it loses or leaks your work, checks its claims, and keeps the record.')
    .version(packageVersion())
    .addHelpText('after', examples('countersign demo', 'countersign init'))
    .enablePositionalOptions()
    .exitOverride();
  try {
    for (const [name, load] of commandsFor(args[0])) (await load()).define(program.command(name));
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) tell(`countersign: ${explainFailure(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  }
}

/** Only the help, and the advice on a mistyped name, need every command. */
function commandsFor(word: string | undefined): [name: string, load: (typeof COMMANDS)[string]][] {
  if (word === '--version' || word === '-V') return [];
  const all = Object.entries(COMMANDS);
  return all.some(([name]) => name === word) ? all.filter(([name]) => name === word) : all;
}
