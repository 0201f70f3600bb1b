import { isatty } from 'node:tty';
import { CountersignError } from '../core/errors.js';
import { readUpTo, STDIN } from '../platform/descriptors.js';
import { checkInputSize } from '../platform/input.js';

/** All of standard input. At a terminal it would seem to hang, so `example` shows how to give it. */
export function readStandardInput(maxMegabytes: number, example: string): Buffer {
  if (isatty(STDIN)) throw new CountersignError('usage', `This reads standard input. Try: ${example}`);
  const bytes = readUpTo(STDIN, maxMegabytes * 2 ** 20);
  checkInputSize('Standard input', bytes.length, maxMegabytes);
  return bytes;
}
