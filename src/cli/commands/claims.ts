import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { oneLine, printable } from '../../core/text.js';
import { decodeSaved } from '../../platform/input.js';
import { paint } from '../../report/style.js';
import { type Claim, type Message, readMessage } from '../../verify/claims/index.js';
import { readStandardInput } from '../input.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

const MAX_MEGABYTES = 4;

export function define(command: Command): void {
  command
    .description("List the claims in an agent's final message, read from standard input. Runs nothing")
    .usage('[options] < MESSAGE')
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      examples('echo "Fixed the crash. All tests pass." | countersign claims', 'countersign claims --json < reply.md'),
    )
    .action(({ json }: { json?: boolean }) => {
      const message = readMessage(readInput());
      if (json) printJson(message);
      else print(...describeMessage(message));
    });
}

function readInput(): string {
  const text = decodeSaved(readStandardInput(MAX_MEGABYTES, 'countersign claims < reply.md'));
  if (!text.includes('\0')) return text;
  throw new CountersignError(
    'bad-input',
    'The input has NUL bytes, so it is binary, or UTF-16 with no byte-order mark. Pass the message as UTF-8 text.',
  );
}

function describeMessage({ claims, admissions, repro }: Message): string[] {
  return [
    ...(claims.length > 0 ? claims.map(describeClaim) : ['No claims.']),
    ...(admissions.length > 0 ? [`Admitted as failing or not done: ${admissions.join(', ')}`] : []),
    ...(repro ? [`Repro: ${printable(repro)}`] : []),
  ];
}

function describeClaim({ kind, text, ...details }: Claim): string {
  const shown = Object.entries(details)
    .filter(([, value]) => value !== false && String(value) !== '')
    .map(([name, value]) => (value === true ? name : `${name}: ${String(value)}`));
  const note = shown.length > 0 ? paint('dim', ` (${shown.join('; ')})`) : '';
  return `${paint('bold', kind.padEnd(12))}${printable(oneLine(text, 100))}${note}`;
}
