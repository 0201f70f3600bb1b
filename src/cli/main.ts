import { CommanderError } from 'commander';
import { systemCode } from '../core/errors.js';
import { EXIT_CODES } from '../core/verdict.js';
import { sandboxFailure } from '../hosts/agent-shell.js';
import { explainFailure } from '../platform/state.js';
import { tell } from './output.js';
import { buildProgram } from './program.js';

export async function main(args: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure, and must not hide the verdict's exit code.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (systemCode(error) !== 'EPIPE') process.exit(EXIT_CODES.usage);
    });
  }
  try {
    const program = await buildProgram(args[0]);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (systemCode(error) === 'EPIPE') return;
    if (!(error instanceof CommanderError)) tell(`countersign: ${sandboxFailure(error) ?? explainFailure(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  }
}
