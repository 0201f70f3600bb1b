import { readSync, writeSync } from 'node:fs';
import { systemCode } from '../core/errors.js';
import { pause } from '../platform/clock.js';
import { startResident } from './resident/start.js';
import { asLines, MAX_PAYLOAD_BYTES, respond } from './respond.js';

/** The hosts' entry. It uses the descriptors directly, because Node's streams take longer to load than the rest of a call. */
export async function main([, host = '', eventName]: string[]): Promise<void> {
  // The launcher keeps this from the hook itself, but the project's checks may need it.
  const { COUNTERSIGN_EXTRA_CA_CERTS: certificates } = process.env;
  if (certificates) process.env.NODE_EXTRA_CA_CERTS = certificates;
  const output = await respond(host, readInput(), eventName);
  const [stdout, stderr] = asLines(output);
  writeAll(1, stdout);
  writeAll(2, stderr);
  process.exitCode = output.exitCode;
  startResident();
}

/** Stops just past the limit, so that an endless input is refused at once. */
function readInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_PAYLOAD_BYTES;) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) break;
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  return Buffer.concat(chunks);
}

function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) written += whenReady(() => writeSync(descriptor, bytes, written));
}

/** A host may hand over a non-blocking pipe. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) === 'EOF') return 0;
      if (systemCode(error) !== 'EAGAIN') throw error;
      pause(1);
    }
  }
}
