import { EXIT_CODES } from '../core/verdict.js';
import { printJson, tell } from './output.js';

/** Ends a command that left its work to the hook. Nothing is proven yet, so the exit code is not 0. */
export function handOver(relayLine: string, json: boolean | undefined): void {
  // On standard error, which a pipe or a `$(…)` leaves in the call's output.
  tell(
    "This sandbox cannot write Countersign's state, so its hook does the work and gives the result right after this call.\n" +
      `If no result follows, run the command again with its output unfiltered.\n${relayLine}`,
  );
  if (json) printJson({ verdict: 'incomplete', relayed: true });
  process.exitCode = EXIT_CODES.incomplete;
}
