import { CountersignError } from '../core/errors.js';
import { checkInputSize } from '../platform/input.js';

/** All of standard input. At a terminal it would seem to hang, so `example` shows how to give it. */
export async function readStandardInput(maxMegabytes: number, example: string): Promise<Buffer> {
  if (process.stdin.isTTY) throw new CountersignError('usage', `This reads standard input. Try: ${example}`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    checkInputSize('Standard input', (size += chunk.length), maxMegabytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
