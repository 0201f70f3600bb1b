import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { oneLine, printable } from '../../core/text.js';
import { decode } from '../../platform/files.js';
import { paint } from '../../report/style.js';
import { type Claim, type Message, readMessage } from '../../verify/claims/index.js';
import { examples, print, printJson } from '../output.js';

const MAX_MEGABYTES = 4;

export function define(command: Command): void {
  command
    .description("List the claims in an agent's final message, read from standard input. Runs nothing.")
    .option('--json', 'print one JSON document')
    .addHelpText(
      'after',
      examples('echo "Fixed the crash. All tests pass." | countersign claims', 'countersign claims --json < reply.md'),
    )
    .action(async ({ json }: { json?: boolean }) => {
      const message = readMessage(await readInput());
      if (json) printJson(message);
      else print(...describeMessage(message));
    });
}

async function readInput(): Promise<string> {
  if (process.stdin.isTTY) {
    throw new CountersignError('usage', 'The message is read from standard input. Try: countersign claims < reply.md');
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) {
      throw new CountersignError(
        'too-large',
        `The input is over ${MAX_MEGABYTES} MB. Pass the final message alone, not a transcript.`,
      );
    }
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.includes(0)) {
    throw new CountersignError(
      'bad-input',
      'The input has NUL bytes, so it is binary or UTF-16. Pass the message as UTF-8 text.',
    );
  }
  return decode(bytes);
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
