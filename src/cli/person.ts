import type { Answerer } from '../core/event.js';
import { accountName } from '../platform/account.js';
import { tell } from './output.js';

export function atTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

export function whoAnswers(): Answerer {
  return { by: accountName(), channel: atTerminal() ? 'terminal' : 'command-line', person: atTerminal() };
}

export async function confirm(question: string, suggested: boolean): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  // A terminal in a container may report no width, and the question would be wrapped letter by letter.
  process.stderr.columns ||= 80;
  return (await prompts.confirm({ message: question, initialValue: suggested, output: process.stderr })) === true;
}

/** Whether to go ahead with a change that has just been shown. Without a terminal, only `--activate` says yes. */
export async function agreed(question: string, activate: boolean | undefined): Promise<boolean> {
  if (activate) return true;
  const yes = atTerminal() && (await confirm(question, true));
  if (!yes)
    tell(
      atTerminal()
        ? 'Nothing was changed.'
        : 'This was a preview, and nothing was changed. To apply it, add --activate.',
    );
  return yes;
}
